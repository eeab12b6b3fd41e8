"""Caps how far back a query may go, and takes unsettled orders out of the answer."""


def request(call):
    most = call.options["most_days"]
    if call.arguments.get("days", most) > most:
        raise PermissionError(f"ask for at most {most} days.")
    return {"days": most, **call.arguments}


def response(call, value):
    if "back-office" in call.roles:
        return value
    return [order for order in value if order["status"] == "settled"]
