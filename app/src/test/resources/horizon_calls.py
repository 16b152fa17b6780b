"""Makes each call of CloudKitty's Horizon dashboard, with its arguments, through the real client."""
import datetime
import os

from cloudkittyclient import auth, client
from keystoneauth1 import exceptions, session


def connect(version):
    url = os.environ["OS_ENDPOINT"]
    plugin = auth.CloudKittyNoAuthPlugin(endpoint=url)
    return client.Client(version, session=session.Session(auth=plugin), adapter_options={"endpoint_override": url})


def admin_hashmap(v1):
    rules = v1.rating.hashmap
    assert "instance" in [metric["metric_id"] for metric in v1.info.get_metric()["metrics"]]
    assert v1.info.get_metric(metric_name="instance")["unit"] == "instance"
    assert "instance_up" in v1.info.get_config()["metrics"]
    service = rules.create_service(name="custom")["service_id"]
    try:
        v1.info.get_metric(metric_name="custom")
        raise AssertionError("a custom service has no metric")
    except exceptions.HttpError as error:
        assert error.http_status == 404
    assert rules.get_service(service_id=service)["name"] == "custom"
    assert "custom" in [one["name"] for one in rules.get_service()["services"]]
    # The form for a new field asks by the service's name.
    assert rules.get_field(service_id="custom")["fields"] == []
    field = rules.create_field(name="size", service_id=service)["field_id"]
    assert rules.get_field(field_id=field)["name"] == "size"
    assert len(rules.get_field(service_id=service)["fields"]) == 1
    group = rules.create_group(name="extras")["group_id"]
    assert rules.get_group(group_id=group)["name"] == "extras"
    assert "extras" in [one["name"] for one in rules.get_group()["groups"]]
    for parent, value in ({"service_id": service}, {}), ({"field_id": field}, {"value": "big"}):
        form = dict(parent, type="flat", cost=0.5, group_id=group, tenant_id="someone")
        mapping = rules.create_mapping(**form, **value)["mapping_id"]
        threshold = rules.create_threshold(level=2.0, **form)["threshold_id"]
        form["cost"] = 0.25
        rules.update_mapping(mapping_id=mapping, **form, **value)
        rules.update_threshold(threshold_id=threshold, level=3.0, **form)
        assert float(rules.get_mapping(mapping_id=mapping)["cost"]) == 0.25
        assert float(rules.get_threshold(threshold_id=threshold)["level"]) == 3
        for owner in parent, {"group_id": group}:
            assert len(rules.get_mapping(**owner)["mappings"]) == 1
            assert len(rules.get_threshold(**owner)["thresholds"]) == 1
        rules.delete_mapping(mapping_id=mapping)
        rules.delete_threshold(threshold_id=threshold)
    rules.delete_group(group_id=group)
    rules.delete_field(field_id=field)
    rules.delete_service(service_id=service)


def admin_modules(v1):
    assert "hashmap" in [module["module_id"] for module in v1.rating.get_module()["modules"]]
    assert v1.rating.update_module(module_id="hashmap", priority=3)["priority"] == 3
    for enabled in False, True:
        v1.rating.update_module(module_id="hashmap", enabled=enabled)
        assert v1.rating.get_module(module_id="hashmap")["enabled"] == enabled
    assert v1.rating.pyscripts.list_scripts()["scripts"] == []


def reports(v1, v2):
    now = datetime.datetime.now(datetime.timezone.utc)
    begin = now.replace(day=1, hour=0, minute=0, second=0, microsecond=0, tzinfo=None)
    point = {"vol": {"unit": "each", "qty": 2}, "rating": {"price": 1.5}, "metadata": {},
             "groupby": {"project_id": "someone", "resource_id": "vm"}}
    period = {"begin": begin.isoformat(), "end": begin.replace(hour=1).isoformat()}
    v2.dataframes.add_dataframes(dataframes={"dataframes": [{"period": period, "usage": {"extra": [point]}}]})
    for query in ({"groupby": ["tenant_id"], "all_tenants": True}, {"groupby": ["res_type"], "all_tenants": True},
                  {"groupby": ["res_type"], "tenant_id": "someone"}):
        assert "1.5" in [row["rate"] for row in v1.report.get_summary(**query)["summary"]]
    days = {"begin": begin.isoformat(), "end": now.strftime("%Y-%m-%dT23:59:59")}
    for more in {}, {"resource_type": "extra"}:
        frames = v1.storage.get_dataframes(tenant_id="someone", **days, **more)["dataframes"]
        assert frames[0]["resources"][0]["rating"] == "1.5"
    filters = {"project_id": "someone", "type": "extra"}
    assert v2.dataframes.get_dataframes(filters=filters, offset=0, limit=100, **days)["total"] == 1
    so_far = {"begin": begin.isoformat(), "end": now.isoformat()}
    for query in {"groupby": ["type"]}, so_far, dict(so_far, groupby=["type", "resource_id"]):
        rows = v2.summary.get_summary(tenant_id="someone", response_format="object", **query)["results"]
        assert 1.5 in [row["rate"] for row in rows]
    launch = {"service": "bucket.size", "volume": 2, "desc": {"flavor": "m1.tiny", "vcpus": 1, "source_val": None}}
    assert float(v1.rating.get_quotation(res_data=[launch])) == 0.00006


admin_hashmap(connect("1"))
admin_modules(connect("1"))
reports(connect("1"), connect("2"))
print("all calls work")
