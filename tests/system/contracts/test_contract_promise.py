"""A subject keeps its contract's promise on every route, until consent or time releases it."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from cli_files import rules_of
from contract_support import FIELDS, Clock, Contracts, contract, schema, without
from harness import record

SUBJECT = "orders-value"
RETYPED = {**FIELDS, "total": "string"}


def set_up(registry, kind="AVRO"):
    """Billing reads `total`, and crm reads `email`."""
    orders = Contracts(registry)
    registry.register(SUBJECT, schema(kind=kind), kind)
    orders.publish(contract("1.0.0"))
    orders.consume("billing", "id", "total")
    orders.consume("crm", "id", "email")
    return orders


def named_in(reply):
    assert (reply.status, set(reply.json)) == (409, {"error_code", "message"}), reply.text
    return [name for name in ("billing", "crm") if name in reply.json["message"]]


@pytest.mark.parametrize("kind", ["AVRO", "JSON", "PROTOBUF"])
def test_a_field_that_is_read_goes_only_after_a_new_major_and_a_sign_off(registry, kind):
    orders = set_up(registry, kind)
    dropped = schema(without("total"), kind)
    assert named_in(registry.try_register(SUBJECT, dropped, kind)) == ["billing"]

    assert orders.publish(contract("2.0.0", without("total")))["affectedConsumers"] == ["billing"]
    refusal = registry.try_register(SUBJECT, dropped, kind)
    assert named_in(refusal) == ["billing"]
    assert all(way in refusal.text for way in ("sign-off", "sunset", "new subject"))

    assert orders.sign_off("billing", "2.0.0")["waitingFor"] == []
    assert registry.register(SUBJECT, dropped, kind)["version"] == 2
    event = registry.events()[-1]["data"]
    assert (event["contract"], event["affectedConsumers"]) == ("orders", ["billing"])


@pytest.mark.parametrize("kind", ["AVRO", "JSON", "PROTOBUF"])
def test_or_once_the_sunset_has_come(serve, tmp_path, kind):
    def drop(*names):
        return registry.try_register(SUBJECT, schema(without(*names), kind), kind)

    clock = Clock(tmp_path)
    registry = serve(env=clock.env)
    orders = set_up(registry, kind)
    orders.publish(contract("2.0.0", without("total")))
    sunset = orders.set_status("1.0.0", "deprecated")["sunset"]
    clock.advance(41.99)
    refusal = drop("total")
    assert named_in(refusal) == ["billing"] and sunset in refusal.text
    clock.advance(0.02)
    assert drop("total").status == 200
    assert orders.ok("GET", "/consumers/billing")["state"] == "lapsed"
    assert named_in(drop("total", "email")) == ["crm"]


def test_or_once_the_consumer_is_gone_or_has_moved_on(registry):
    orders = set_up(registry)
    orders.publish(contract("2.0.0", without("total", "email")))
    assert orders.ok("DELETE", "/consumers/billing")["waitingFor"] == ["crm"]
    assert named_in(registry.try_register(SUBJECT, schema(without("total")))) == ["crm"]
    orders.consume("crm", "id", major=2)
    registry.register(SUBJECT, schema(without("total")))


def test_every_way_to_ask_gives_the_same_answer(registry):
    set_up(registry)
    dropped = schema(without("total"))
    for route in ("check", "versions"):
        reply = registry.call("POST", f"/api/v1/subjects/{SUBJECT}/{route}", raw=dropped)
        assert (reply.code, reply.json["affectedConsumers"]) == (40901, ["billing"])
        assert rules_of(reply.json) == ["CONTRACT_FIELD_MISSING"]
    for version in ("", "/latest", "/1"):
        path = f"/compatibility/subjects/{SUBJECT}/versions{version}?verbose=true"
        answer = registry.ok("POST", path, {"schema": dropped})
        assert not answer["is_compatible"] and "billing" in answer["messages"][0]
    registry.configure("old-name", alias=SUBJECT)
    assert named_in(registry.try_register("old-name", dropped)) == ["billing"]
    registry.configure(SUBJECT, compatibility="NONE")
    assert named_in(registry.try_register(SUBJECT, dropped)) == ["billing"]
    registry.ok("PUT", f"/mode/{SUBJECT}?force=true", {"mode": "IMPORT"})
    assert named_in(registry.try_register(SUBJECT, dropped, id=90, version=7)) == ["billing"]
    assert registry.get(f"/subjects/{SUBJECT}/versions") == [1]


def test_a_listed_field_that_nobody_reads_still_needs_its_major(registry):
    orders = set_up(registry)
    orders.ok("DELETE", "/consumers/crm")
    assert named_in(registry.try_register(SUBJECT, schema(without("email")))) == []
    assert orders.publish(contract("2.0.0", without("email")))["affectedConsumers"] == []
    registry.register(SUBJECT, schema(without("email")))


def test_what_the_contract_does_not_list_is_left_to_the_level(registry):
    orders = set_up(registry)
    orders.publish(contract("2.0.0", RETYPED))
    for fields in ({**FIELDS, "note": "string"}, {**FIELDS, "extra": "string"}):
        assert registry.check(SUBJECT, schema(fields)).json["affectedConsumers"] == []
        registry.register(SUBJECT, schema(fields))
    refusal = registry.check(SUBJECT, schema({**FIELDS, "extra": "integer"}))
    assert (refusal.status, rules_of(refusal.json)) == (409, ["TYPE_MISMATCH"])


def test_a_change_that_the_contract_allows_still_names_its_readers(registry):
    set_up(registry)
    narrowed = schema().replace('"long"', '"int"')
    assert registry.check(SUBJECT, narrowed).json["affectedConsumers"] == ["billing"]


def test_the_first_schema_of_a_released_major_passes_the_level_once(registry):
    orders = set_up(registry)
    registry.configure(SUBJECT, compatibility="FULL_TRANSITIVE")
    orders.publish(contract("2.0.0", RETYPED))
    assert named_in(registry.try_register(SUBJECT, schema(RETYPED))) == ["billing"]
    orders.sign_off("billing", "2.0.0")
    misfit = registry.check(SUBJECT, schema({**RETYPED, "email": "integer"}))
    assert (misfit.status, misfit.json["affectedConsumers"]) == (409, ["crm"])

    first = {**RETYPED, "note": "string"}
    trial = registry.check(SUBJECT, schema(first)).json
    assert trial["compatible"] and rules_of(trial)[-1] == "CONTRACT_MAJOR_STARTS"
    assert {finding["severity"] for finding in trial["findings"]} == {"warning"}
    registry.register(SUBJECT, schema(first))
    assert "override" not in registry.events()[-1]["data"]
    assert registry.try_register(SUBJECT, schema({**RETYPED, "note": "integer"})).status == 409
    registry.register(SUBJECT, schema({**first, "extra": "string"}))


def test_a_harmless_schema_leaves_the_pass_to_the_change_that_was_agreed(registry):
    def order(*fields):
        return record(("id", "string"), ("email", "string"), *fields)

    total, note = ("total", "long"), ("note", "string", "")
    orders = Contracts(registry)
    registry.configure(SUBJECT, compatibility="FULL_TRANSITIVE")
    registry.register(SUBJECT, order(total))
    orders.publish(contract("1.0.0"))
    orders.publish(contract("2.0.0", without("total")))
    registry.register(SUBJECT, order(total, note))
    assert registry.try_register(SUBJECT, order(total, ("note", "long", 0))).status == 409
    registry.register(SUBJECT, order(note))
    assert registry.try_register(SUBJECT, order(("note", "long", 0))).status == 409
    registry.register(SUBJECT, order(note, ("extra", "string", "")))


def test_two_majors_in_force_are_both_kept(registry):
    orders = Contracts(registry)
    registry.register(SUBJECT, record(("id", "string")))
    orders.publish(contract("1.0.0", {"id": "string"}))
    orders.consume("billing")
    orders.publish(contract("2.0.0", {"id": "string"}, required=["id"]))
    orders.consume("crm", major=2)
    nullable = registry.check(SUBJECT, record(("id", ["null", "string"], None)))
    assert (nullable.status, rules_of(nullable.json)) == (409, ["CONTRACT_FIELD_NULLABLE"])
    assert rules_of(registry.check(SUBJECT, record()).json) == ["CONTRACT_FIELD_MISSING"]


def test_a_backport_does_not_revive_a_major_that_the_subject_has_left(registry):
    orders = set_up(registry)
    orders.publish(contract("2.0.0", RETYPED))
    orders.sign_off("billing", "2.0.0")
    registry.register(SUBJECT, schema(RETYPED))
    faster = {"slaProperties": [{"property": "latency", "value": 1, "unit": "h"}]}
    refusal = orders.try_publish(contract("1.1.0", **faster))
    assert (refusal.status, rules_of(refusal.json)) == (409, ["CONTRACT_MAJOR_ENDED"])
    orders.publish(contract("2.1.0", RETYPED, **faster))
    orders.publish(contract("1.1.0", **faster))
    assert orders.ok("GET")["governingVersion"] == "2.1.0"


def test_a_sign_off_of_a_prerelease_is_no_consent_to_more(registry):
    orders = set_up(registry)
    orders.publish(contract("2.0.0-rc.1", without("total")))
    orders.sign_off("billing", "2.0.0-rc.1")
    refusal = orders.try_publish(contract("2.0.0", {"email": "string"}))
    assert (refusal.status, rules_of(refusal.json)) == (409, ["CONTRACT_PRERELEASE_IN_FORCE"])
    orders.publish(contract("2.0.0", {"id": "string"}))
    assert orders.waiting() == ["crm"]


def test_readers_of_a_nested_field_are_named_and_no_others(registry):
    def order(zip, *more):
        address = record(("city", "string"), ("zip", zip), *more, name="Address")
        return record(("id", "string"), ("to", json.loads(address)))

    orders = Contracts(registry)
    registry.register(SUBJECT, order("int"))
    document = contract("1.0.0", {"id": "string", "to": "object"})
    document["schema"][0]["properties"][1]["properties"] = [{"name": "city"}, {"name": "zip"}]
    orders.publish(document)
    for field in ("id", "to", "to.city", "to.zip"):
        orders.consume(field, field)
    assert registry.check(SUBJECT, order("long")).json["affectedConsumers"] == ["to", "to.zip"]
    assert (
        registry.check(SUBJECT, order("int", ("floor", "int", 0))).json["affectedConsumers"] == []
    )


def test_readers_of_what_a_retired_version_added_are_still_named(registry):
    orders = set_up(registry)
    with_note = {**FIELDS, "note": "string"}
    orders.publish(contract("1.1.0", with_note))
    registry.register(SUBJECT, schema(with_note))
    orders.consume("audit", "note")
    orders.set_status("1.1.0", "retired")
    back = registry.ok("POST", f"/api/v1/subjects/{SUBJECT}/rollback?to=1")
    assert back["affectedConsumers"] == ["audit"]
    last = orders.try_status("1.0.0", "retired")
    assert (last.status, last.json["affectedConsumers"]) == (409, ["audit", "billing", "crm"])


@pytest.mark.parametrize("name", ["1", "latest"])
def test_nothing_is_retired_by_a_name_that_a_retry_would_read_otherwise(registry, name):
    orders = set_up(registry)
    orders.publish(contract("1.1.0", {**FIELDS, "note": "string"}))
    reply = orders.try_status(name, "retired")
    assert (reply.status, "in full, such as 1.1.0" in reply.json["message"]) == (422, True)
    assert orders.ok("GET", "/versions/1.1.0")["status"] == "active"

    orders.publish(contract("2.0.0", FIELDS))
    orders.set_status("2", "retired")
    assert orders.ok("GET", "/versions/2.0.0")["status"] == "retired"


def test_an_object_finds_its_message_in_another_spelling(registry):
    def proto(fields):
        return schema(fields, "PROTOBUF").replace("message Order", "message M {} message Orders")

    registry.register(SUBJECT, proto(FIELDS), "PROTOBUF")
    Contracts(registry).publish(contract("1.0.0"))
    assert rules_of(registry.check(SUBJECT, proto(without("id"))).json) == [
        "CONTRACT_FIELD_MISSING"
    ]


@pytest.mark.parametrize("level", ["BACKWARD", "NONE"])
def test_requiring_a_field_waits_for_those_who_were_asked(registry, level):
    orders = Contracts(registry)
    registry.configure(SUBJECT, compatibility=level)
    registry.register(SUBJECT, record(("id", ["null", "string"], None)))
    orders.publish(contract("1.0.0", {"id": "string"}))
    orders.consume("billing")
    orders.publish(contract("2.0.0", {"id": "string"}, required=["id"]))
    assert named_in(registry.try_register(SUBJECT, record(("id", "string")))) == ["billing"]
    orders.sign_off("billing", "2")
    registry.register(SUBJECT, record(("id", "string")))


def test_a_major_by_its_number_alone_waits_for_everybody_even_after_a_backport(registry):
    orders = set_up(registry)
    assert orders.publish(contract("2.0.0"))["affectedConsumers"] == ["billing", "crm"]
    orders.publish(contract("1.1.0", {**FIELDS, "note": "string"}))
    assert orders.waiting() == ["billing", "crm"]


def test_each_major_asks_those_whom_it_touches(registry):
    orders = set_up(registry)
    orders.publish(contract("2.0.0", without("total")))
    orders.sign_off("billing", "2.0.0")
    assert orders.publish(contract("3.0.0", without("total", "email")))["affectedConsumers"] == [
        "crm"
    ]
    registry.register(SUBJECT, schema(without("total")))
    assert named_in(registry.try_register(SUBJECT, schema({"id": "string"}))) == ["crm"]
    majors = orders.ok("GET", "/impact")["majors"]
    assert [(m["inForce"], m["waitingFor"]) for m in majors] == [
        (False, []),
        (True, ["crm"]),
        (True, []),
    ]


def test_a_new_subject_is_a_way_on(registry):
    orders = set_up(registry)
    orders.publish(contract("2.0.0", RETYPED, subject="orders-v2"))
    assert registry.try_register("orders-v2", schema()).status == 409
    registry.register("orders-v2", schema(RETYPED))
    assert named_in(registry.call("DELETE", f"/subjects/{SUBJECT}")) == orders.waiting()
    for name in orders.waiting():
        orders.sign_off(name, "2.0.0")
    assert registry.ok("DELETE", f"/subjects/{SUBJECT}") == [1]


def test_a_subject_that_the_new_major_keeps_is_held_by_all_its_readers(registry):
    set_up(registry).publish(contract("2.0.0", without("total")))
    assert named_in(registry.call("DELETE", f"/subjects/{SUBJECT}")) == ["billing", "crm"]


def test_deletes_and_rollbacks_keep_the_promise(registry):
    registry.register(SUBJECT, schema(without("total")))
    orders = set_up(registry)
    versions = f"/subjects/{SUBJECT}/versions"
    for doomed in ("2", "latest"):
        assert named_in(registry.call("DELETE", f"{versions}/{doomed}")) == ["billing"]
    back = registry.call("POST", f"/api/v1/subjects/{SUBJECT}/rollback?to=1")
    assert (back.status, back.json["affectedConsumers"]) == (409, ["billing"])

    registry.register(SUBJECT, schema({**FIELDS, "note": "string"}))
    assert registry.ok("POST", f"/api/v1/subjects/{SUBJECT}/rollback?to=2")["version"] == 4
    for doomed in (1, 4, 3):
        registry.ok("DELETE", f"{versions}/{doomed}")
    registry.ok("DELETE", f"{versions}/1?permanent=true")
    for path in (f"{versions}/2", f"/subjects/{SUBJECT}"):
        assert named_in(registry.call("DELETE", path)) == ["billing", "crm"]

    for name in ("billing", "crm"):
        orders.ok("DELETE", f"/consumers/{name}")
    orders.set_status("1.0.0", "retired")
    assert registry.ok("DELETE", f"/subjects/{SUBJECT}") == [2]


def test_going_back_from_a_bad_major_takes_back_its_sign_offs(registry):
    orders = set_up(registry)
    orders.publish(contract("2.0.0", RETYPED))
    orders.sign_off("billing", "2.0.0")
    registry.register(SUBJECT, schema(RETYPED))
    assert registry.call("POST", f"/api/v1/subjects/{SUBJECT}/rollback?to=1").status == 409
    orders.set_status("2.0.0", "retired")
    back = registry.ok("POST", f"/api/v1/subjects/{SUBJECT}/rollback?to=1")
    assert (back["compatible"], rules_of(back)) == (False, ["TYPE_MISMATCH"])

    again = {**RETYPED, "note": "string"}
    assert orders.publish(contract("2.0.1", again))["affectedConsumers"] == ["billing"]
    assert orders.waiting() == ["billing"]
    orders.sign_off("billing", "2.0.1")
    registry.register(SUBJECT, schema(again))


@pytest.mark.parametrize("fields", [RETYPED, without("total")], ids=["retyped", "dropped"])
def test_a_late_consumer_gets_an_old_major_only_while_it_is_kept(registry, fields):
    orders = set_up(registry)
    orders.publish(contract("2.0.0", fields))
    orders.sign_off("billing", "2.0.0")
    assert orders.consume("audit", "total")["state"] == "waitedFor"
    orders.sign_off("audit", "2.0.0")
    registry.register(SUBJECT, schema(fields))
    late = orders.call("PUT", "/consumers/late", {"major": 1, "fields": ["total"]})
    assert late.status == 409 and "2.0.0" in late.text
    assert orders.consume("late", "email")["state"] == "unaffected"
    assert orders.consume("billing", "total")["state"] == "signedOff"


def test_a_reader_is_named_however_many_fields_go_before_its_own(registry):
    fields = {f"f{number}": "string" for number in range(300)}
    orders = Contracts(registry)
    registry.register(SUBJECT, schema(fields))
    orders.publish(contract("1.0.0", fields))
    orders.consume("billing", "f299")
    report = registry.check(SUBJECT, schema({})).json
    assert (len(report["findings"]), report["affectedConsumers"]) == (100, ["billing"])


def test_an_override_passes_on_the_record(registry):
    set_up(registry)
    path = f"/api/v1/subjects/{SUBJECT}/versions?override=court+order"
    assert not registry.ok("POST", path, raw=schema(without("total")))["compatible"]
    event = registry.events()[-1]["data"]
    assert (event["override"], event["affectedConsumers"]) == ("court order", ["billing"])


def test_a_draft_and_a_neighbour_bind_nothing(registry):
    registry.register(SUBJECT, schema())
    registry.register(f":.eu:{SUBJECT}", schema())
    Contracts(registry).publish(contract("1.0.0", status="draft"))
    Contracts(registry).publish(contract("1.0.0", id="eu", subject=f":.eu:{SUBJECT}"))
    registry.register(SUBJECT, schema(without("total")))
    assert "contract" not in registry.events()[-1]["data"]
    assert registry.try_register(f":.eu:{SUBJECT}", schema(without("total"))).status == 409


def test_a_contract_and_a_schema_that_disagree_never_both_get_in(registry):
    def race(number):
        subject, client = f"s{number // 2}", registry.client()
        if number % 2:
            return client.try_register(subject, schema(RETYPED)).status
        body = json.dumps(contract("1.0.0", id=subject, subject=subject))
        return client.call("POST", "/api/v1/contracts", raw=body).status

    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(race, range(60)))
    assert {tuple(sorted(statuses[i : i + 2])) for i in range(0, 60, 2)} == {(200, 409)}
