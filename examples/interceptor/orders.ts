const orders = await erp.getRecentOrders({});
console.log(`${orders.length} orders, all ${[...new Set(orders.map((o) => o.status))]}`);
await erp.getRecentOrders({ days: 30 }).catch((error) => console.log(error.message));
