// Policy keeps three fields and 100 rows
const leads = await crm.query({ object: "leads" });
return { count: leads.length, first: leads[0] };
