// Only the answer reaches the model, and not the 10,000 orders
const orders = await erp.getRecentOrders({ days: 30 });
return `${orders.length} orders, ${orders.reduce((sum, o) => sum + o.amount, 0).toFixed(2)} USD`;
