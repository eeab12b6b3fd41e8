// PII is masked before the script sees it
return await documents.getDocument({ id: "loan-1042" });
