// Draws the OpenAPI description.

const spec = await (await fetch("openapi.json")).json();
// Only the browser knows the prefix that a proxy has put before the routes.
spec.servers = [{ url: new URL(".", location).href.slice(0, -1) }];
spec.components.securitySchemes = { "API key": { type: "http", scheme: "bearer" } };
spec.security = [{}, { "API key": [] }];

SwaggerUIBundle({ spec, dom_id: "#description", deepLinking: true, validatorUrl: null });
