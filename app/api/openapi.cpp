// The OpenAPI description, made from the routes and resources/api/schemas.json.

#include "app/api/routes.h"
#include "core/base/resource.h"
#include "core/base/text.h"

namespace nodgate::resources {
std::span<const Resource> api();
}

namespace nodgate::api {
namespace {

Json schemaOf(const Field& field) {
    static const std::array byType{R"({"type": "string"})",
                                   R"({"type": "array", "items": {"type": "string"}})",
                                   R"({"type": "boolean"})",
                                   R"({"type": "integer", "minimum": 0})",
                                   R"({"type": "object", "additionalProperties": {"type": "string"}})",
                                   R"({"type": "object"})"};
    return Json::parse(byType.at(field.type)).set("description", field.description);
}

Json contentOf(const std::string& type, const Json& schema) {
    return Json::object({{type, Json::object({{"schema", schema}})}});
}

Json responseOf(const char* description, const std::string& reply) {
    const Json content = reply.find('/') != std::string::npos
                             ? Json::object({{reply, Json::object()}})
                             : contentOf(jsonType, Json::object({{"$ref", "#/components/schemas/" + reply}}));
    return Json::object({{"description", description}, {"content", content}});
}

Json parameterOf(const Field& field, const char* place) {
    return Json::object(
        {{"name", field.name}, {"in", place}, {"required", field.required}, {"schema", schemaOf(field)}});
}

Json requestBodyOf(const Route& route) {
    Json properties = Json::object();
    Json required = Json::array();
    for (const Field& field : route.fields) {
        properties.set(field.name, schemaOf(field));
        if (field.required) {
            required.push(field.name);
        }
    }
    Json schema =
        Json::object({{"type", "object"}, {"properties", properties}, {"additionalProperties", false}});
    if (!required.items().empty()) {
        schema.set("required", required);
    }
    return Json::object({{"required", !required.items().empty()}, {"content", contentOf(jsonType, schema)}});
}

Json operationOf(const Route& route) {
    Json operation = Json::object({{"operationId", route.id}, {"summary", route.summary}});
    Json parameters = Json::array();
    for (const std::string& part : split(route.path, '/')) {
        if (part.starts_with('{')) {
            const std::string name = part.substr(1, part.size() - 2);
            parameters.push(parameterOf({name.c_str(), Field::Text, "Percent-encoded", true}, "path"));
        }
    }
    if (route.verb != "POST") {
        for (const Field& field : route.fields) {
            parameters.push(parameterOf(field, "query"));
        }
    } else if (!route.fields.empty()) {
        operation.set("requestBody", requestBodyOf(route));
    }
    return operation.set("parameters", parameters)
        .set("responses", Json::object({{std::to_string(route.status), responseOf("Success", route.reply)},
                                        {"default", responseOf("The cause and the remedy", "Failure")}}));
}

} // namespace

void describeApi(const Route& /*route*/, Json& /*params*/, Exchange& exchange) {
    Json paths = Json::object();
    for (const Route& route : allRoutes()) {
        const std::string path = "/v1" + route.path;
        paths.set(path, Json(paths[path]).set(toLower(route.verb), operationOf(route)));
    }
    const Json components =
        Json::object({{"securitySchemes", Json::parse(R"({"token": {"type": "http", "scheme": "bearer"}})")},
                      {"schemas", Json::parse(resources::api().front().text)}});
    exchange.reply(200,
                   Json::object({{"openapi", "3.0.3"},
                                 {"info", Json::object({{"title", "nodgate"}, {"version", NODGATE_VERSION}})},
                                 {"servers", Json::array({Json::object({{"url", exchange.site().url()}})})},
                                 {"security", Json::parse(R"([{"token": []}])")},
                                 {"paths", paths},
                                 {"components", components}}));
}

} // namespace nodgate::api
