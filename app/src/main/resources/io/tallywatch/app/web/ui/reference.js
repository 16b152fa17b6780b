import { get } from "./api.js";
import { badge, h, loaded, table } from "./dom.js";

export function reference() {
  return h(
    ".stack",
    h(".row", h("h1", "API"), h("a.push", { href: "../openapi.json" }, "openapi.json")),
    loaded(
      () => get("openapi.json"),
      ({ paths }) => {
        const operations = Object.entries(paths).flatMap(([path, methods]) =>
          Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
        );
        const columns = [
          ["Route", ({ method, path }) => [badge(method.toUpperCase()), " ", h("code", path)], "wide"],
          ["Answers", (operation) => [operation.summary, parameters(operation)]],
        ];
        return [...Map.groupBy(operations, ({ tags }) => tags[0])].map(([tag, some]) => [
          h("h2", tag),
          table(columns, some),
        ]);
      },
    ),
  );
}

function parameters({ parameters: inUrl, requestBody }) {
  const members = Object.entries(requestBody?.content["application/json"].schema.properties ?? {});
  const all = [...inUrl.map((one) => [one.name, one.schema ?? one.content["application/json"].schema]), ...members];
  return (
    all.length > 0 &&
    h(
      "details",
      h("summary", "Parameters"),
      all.map(([name, { description }]) => h("", h("code", name), h("span.soft", ` ${description}`))),
    )
  );
}
