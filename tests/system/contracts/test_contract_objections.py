"""A consumer objects to a major; and what else an owner must see while a major is on its way."""

import pytest
from contract_support import Contracts, contract, without
from guarded import Admin
from harness import run

pytestmark = pytest.mark.server

WORD = {"consumer": "billing", "version": "2.0.0", "reason": "invoices need the total"}


def propose(client):
    orders = Contracts(client)
    orders.publish(contract("1.0.0"))
    orders.consume("billing", "total")
    orders.publish(
        contract(
            "2.0.0", without("total"), team={"members": [{"username": "shop", "role": "owner"}]}
        )
    )
    return orders


def objections_of(orders):
    listed = orders.ok("GET", "/objections")["objections"]
    assert orders.ok("GET")["objections"] == orders.ok("GET", "/impact")["objections"] == listed
    return [(each["consumer"], each["version"], each["reason"]) for each in listed]


def test_an_objection_tells_the_owner_once_and_stands_until_it_is_withdrawn(registry):
    orders = propose(registry)

    def command(*words):
        return run("contract", *words, "--url", registry.url)

    words = ("object", "orders", "billing", "2")
    assert command(*words).returncode == 2
    for _ in range(2):
        assert command(*words, "--reason", "no").stdout == "billing objects to 2.0.0: no\n"
    orders.ok("POST", "/objections", WORD)
    assert objections_of(orders) == [tuple(WORD.values())]
    assert "billing objects to 2.0.0: invoices" in command("impact", "orders").stdout

    assert "billing withdrew its objection" in command(*words, "--withdraw").stdout
    assert (objections_of(orders), orders.waiting()) == ([], ["billing"])
    assert orders.call("DELETE", "/objections/billing").status == 404
    told = [event["data"] for event in registry.events() if "object" in event["data"]["action"]]
    assert [(data["action"], data["owners"], data.get("reason")) for data in told] == [
        ("objected", ["shop"], "no"),
        ("objected", ["shop"], WORD["reason"]),
        ("objectionWithdrawn", ["shop"], None),
    ]


ENDINGS = {
    "sign-off": lambda orders: orders.sign_off("billing", "2.0.0"),
    "move": lambda orders: orders.consume("billing", major=2),
    "removal": lambda orders: orders.ok("DELETE", "/consumers/billing"),
    "retirement": lambda orders: orders.set_status("2.0.0", "retired"),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_objection_ends_with_agreement_or_with_either_side(registry, ending):
    orders = propose(registry)
    orders.ok("POST", "/objections", WORD)
    orders.consume("billing", "total", "id")
    orders.set_status("1", "deprecated")
    assert objections_of(orders) != []
    ENDINGS[ending](orders)
    assert objections_of(orders) == []


def test_what_is_no_objection_is_refused(registry):
    orders = propose(registry)
    orders.publish(contract("3.0.0", status="draft"))
    for change, status, cause in [
        ({"reason": " "}, 422, "needs a"),
        ({"reason": "x" * 5000}, 422, "may have 4096"),
        ({"version": "1.0.0"}, 422, "a later major"),
        ({"version": "3.0.0"}, 422, "status draft"),
        ({"version": "9.0.0"}, 404, "no version"),
        ({"consumer": "nobody"}, 404, "not a declared consumer"),
    ]:
        reply = orders.call("POST", "/objections", WORD | change)
        assert (reply.status, cause in reply.text) == (status, True), reply.text
    orders.sign_off("billing", "2.0.0")
    assert orders.call("POST", "/objections", WORD).status == 409


def test_only_the_consumer_or_an_admin_speaks_for_it(serve):
    admin = Admin(serve("--auth", "keys"))
    propose(admin)
    own = Contracts(admin.make_holder("own", "write", consumer="billing"))
    assert own.ok("POST", "/objections", WORD)["objectedBy"] == "own"
    for other in (
        admin.make_holder("owner", "write"),
        admin.make_holder("crm", "write", consumer="crm"),
    ):
        assert Contracts(other).call("POST", "/objections", WORD).status == 403
        assert Contracts(other).call("DELETE", "/objections/billing").status == 403
    assert len(own.ok("DELETE", "/objections/billing")["withdrawn"]) == 1


def test_a_sunset_names_who_is_on_its_major_after_the_last_sign_off(registry):
    orders = propose(registry)
    orders.set_status("1", "deprecated", sunset="2999-03-01")
    orders.sign_off("billing", "2.0.0")
    ending = {"major": 1, "sunset": "2999-03-01T00:00:00.000Z", "consumers": ["billing"]}
    assert orders.ok("GET")["sunsets"] == [ending]


def test_a_diff_within_a_new_major_names_the_step_from_the_one_in_force(registry):
    orders = propose(registry)
    orders.publish(contract("2.1.0", without("total") | {"note": "string"}))
    assert orders.ok("GET", "/diff")["inForce"] == {"from": "1.0.0", "bump": "major"}
    told = run("contract", "diff", "orders", "--url", registry.url).stdout
    assert "a major change from 1.0.0, which is in force" in told
    orders.sign_off("billing", "2.1.0")
    assert "inForce" not in orders.ok("GET", "/diff")
