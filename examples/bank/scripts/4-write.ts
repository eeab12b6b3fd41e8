// No policy allows this write
await crm.update({ object: "leads", id: 1, fields: { credit_score: 850 } });
