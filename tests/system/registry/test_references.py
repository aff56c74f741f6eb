"""Schemas that refer to other subjects' versions."""

import json

from harness import record

ITEM = record(("sku", "int"), name="Item")
ORDER = record(("item", "Item"))


def to(subject, version=1, name="Item"):
    return [{"name": name, "subject": subject, "version": version}]


def test_references_resolve_transitively_and_latest_is_pinned(registry):
    registry.register("item", ITEM)
    registry.register("box", record(("item", "Item"), name="Box"), references=to("item", -1))
    registry.register("order", record(("box", "Box")), references=to("box", name="Box"))
    assert registry.get("/schemas/ids/2")["references"] == to("item", 1)
    assert registry.get("/subjects/item/versions/1/referencedby") == [2]
    resolved = registry.get("/schemas/ids/3?format=resolved")["schema"]
    assert ITEM in resolved
    assert registry.ok("POST", "/subjects/order", {"schema": resolved})["id"] == 3


def test_normalizing_leaves_a_record_inside_a_reference_as_the_reference_has_it(registry):
    net = {"name": "net", "type": "double", "default": 0}
    price = {"type": "record", "name": "Price", "fields": [net]}
    registry.register("item", record(("price", price), name="Item"))
    registry.configure("order", normalize=True)
    registry.register("order", record(("price", "Price")), references=to("item"))
    (field,) = json.loads(registry.get("/schemas/ids/2")["schema"])["fields"]
    assert repr(field["type"]["fields"][0]["default"]) == "0"
    assert registry.get("/schemas/ids/2?format=resolved")["schema"]


def test_a_reference_must_lead_to_a_live_schema_of_the_same_type(registry):
    registry.register("item", ITEM)
    registry.register("json", "{}", "JSON")
    registry.register("gone", ITEM)
    registry.ok("DELETE", "/subjects/gone")
    for references, cause in [
        (to("nothing"), "not registered"),
        (to("item", 2), "not registered"),
        (to("item", 0), "version of 1 or more"),
        ([{"subject": "item", "version": 1}], "needs a name"),
        (to("json"), "of type JSON"),
        (to("gone"), "deleted"),
    ]:
        reply = registry.try_register("order", ORDER, references=references)
        assert (reply.code, cause in reply.json["message"]) == (42201, True), reply.text


def test_a_break_inside_a_reference_is_found(registry):
    registry.configure("item", compatibility="NONE")
    registry.register("item", ITEM)
    registry.register("item", record(("sku", "string"), name="Item"))
    registry.register("order", ORDER, references=to("item", 1))
    assert registry.try_register("order", ORDER, references=to("item", 2)).code == 40901
    (finding,) = registry.check("order", ORDER, "reference=Item=item:latest").json["findings"]
    assert (finding["rule"], finding["location"]["file"]) == ("TYPE_MISMATCH", "Item")


def test_what_is_referred_to_cannot_be_deleted_before_its_referrers(registry):
    registry.register("item", ITEM)
    for subject in ("order", "copy"):
        registry.register(subject, ORDER, references=to("item"))
    registry.ok("DELETE", "/subjects/copy")
    registry.ok("DELETE", "/subjects/copy?permanent=true")
    refusal = registry.call("DELETE", "/subjects/item")
    assert (refusal.code, "'order'" in refusal.json["message"]) == (42206, True)
    registry.ok("DELETE", "/subjects/order")
    registry.ok("DELETE", "/subjects/item")
    assert registry.call("DELETE", "/subjects/item/versions/1?permanent=true").code == 42206
    assert registry.get("/subjects/item/versions/1/referencedby?deleted=true") == [2]


def test_a_purged_reference_is_not_remembered(registry):
    registry.ok("PUT", "/mode", {"mode": "IMPORT"})
    for item in (ITEM, record(("sku", "string"), name="Item")):
        registry.register("item", item, id=1, version=1)
        registry.register("order", ORDER, references=to("item"), id=2, version=1)
        assert item in registry.get("/schemas/ids/2?format=resolved")["schema"]
        for path in ("order", "order?permanent=true", "item", "item?permanent=true"):
            registry.ok("DELETE", f"/subjects/{path}")


def test_an_import_cannot_change_what_a_reference_means(registry):
    registry.ok("PUT", "/mode", {"mode": "IMPORT"})
    registry.register("item", ITEM, id=1, version=1)
    assert (
        registry.try_register("item", ORDER, references=to("item"), id=2, version=1).code == 42206
    )
    registry.register("order", ORDER, references=to("item"), id=2)
    assert registry.try_register("item", '"int"', id=3, version=1).code == 42206
    assert registry.get("/subjects/item/versions/1")["id"] == 1


def test_references_that_double_at_each_level_are_parsed_once_even_without_a_cache(serve):
    registry = serve("--schema-cache", 0)
    registry.register("s0", 'syntax = "proto3"; message M0 {}', "PROTOBUF")
    for level in range(1, 41):
        references = to(f"s{level - 1}", name=f"a{level}") + to(f"s{level - 1}", name=f"b{level}")
        text = f'syntax = "proto3"; message M{level} {{ M{level - 1} inner = 1; }}'
        assert (
            registry.register(f"s{level}", text, "PROTOBUF", references=references)["id"]
            == level + 1
        )
