#include "app/api/router.h"

#include "core/base/text.h"
#include "core/operations/form.h"
#include "core/yaml/yaml.h"

#include <algorithm>

namespace nodgate::api {
namespace {

/// The parts that the pattern has in braces; nothing where the path is another.
std::optional<Json> partsOf(const std::string& pattern, std::string_view path) {
    const std::vector<std::string> wanted = split("/v1" + pattern, '/');
    const std::vector<std::string> given = split(path, '/');
    if (wanted.size() != given.size()) {
        return std::nullopt;
    }
    Json parts = Json::object();
    for (std::size_t index = 0; index < wanted.size(); ++index) {
        if (wanted[index].starts_with('{') && !given[index].empty()) {
            parts.set(wanted[index].substr(1, wanted[index].size() - 2),
                      operations::percentDecoded(given[index]));
        } else if (wanted[index] != given[index]) {
            return std::nullopt;
        }
    }
    return parts;
}

const Field& fieldNamed(const Route& route, const std::string& name) {
    std::vector<std::string> names;
    for (const Field& field : route.fields) {
        if (name == field.name) {
            return field;
        }
        names.emplace_back(field.name);
    }
    throw badInput(std::string(route.id) + " takes no " + yaml::cited(name),
                   names.empty() ? "Leave it out." : yaml::suggestion(name, names));
}

/// What the value should have been; null where it is that.
const char* misfit(const Field& field, const Json& value) {
    // A NUL would cut a path or an argument short.
    const auto isText = [](const Json& each) {
        return each.isString() && each.str().find('\0') == std::string::npos;
    };
    switch (field.type) {
    case Field::Text:
        return isText(value) ? nullptr : "a string without NUL";
    case Field::Texts:
        return value.isArray() && std::ranges::all_of(value.items(), isText) ? nullptr
                                                                             : "an array of strings";
    case Field::Flag:
        return value.isBool() ? nullptr : "true or false";
    case Field::Number:
        return value.isInt() && value.integer() >= 0 ? nullptr : "a whole number that is not negative";
    case Field::Variables:
        return value.isObject() && std::ranges::all_of(value.members(), isText, &Json::Member::second)
                   ? nullptr
                   : "an object of strings";
    case Field::Object:
        break;
    }
    return value.isObject() ? nullptr : "an object";
}

Json fieldsInQuery(const Route& route, std::string_view query) {
    Json fields = Json::object();
    for (const auto& [name, text] : operations::readForm(query)) {
        const Field::Type type = fieldNamed(route, name).type;
        const std::string lower = toLower(text);
        if (fields.has(name)) {
            throw badInput("the query has " + name + " twice", "Give it once.");
        }
        if (const auto number = parseInteger(text); number && type == Field::Number) {
            fields.set(name, *number);
        } else if (type == Field::Flag && (lower == "true" || lower == "false")) {
            fields.set(name, lower == "true");
        } else {
            fields.set(name, text);
        }
    }
    return fields;
}

Json fieldsInBody(std::string_view body) {
    constexpr const char* remedy = "Send one JSON object.";
    const std::string text = cleanText(body);
    try {
        if (Json fields = trimmed(text).empty() ? Json::object() : Json::parse(text); fields.isObject()) {
            return fields;
        }
    } catch (const Error& error) {
        throw badInput(std::string("the body cannot be read: ") + error.what(), remedy);
    }
    throw badInput("the body is not an object", remedy);
}

Json withFields(Json params, const Route& route, std::string_view query, std::string_view body) {
    const bool inBody = route.verb == "POST";
    if (!(inBody ? query : body).empty()) {
        throw badInput(std::string(route.id) + (inBody ? " takes no query" : " takes no body"),
                       "A POST has its fields in a JSON body, and any other request in its query.");
    }
    const Json fields = inBody ? fieldsInBody(body) : fieldsInQuery(route, query);
    for (const auto& [name, value] : fields.members()) {
        if (const char* wanted = misfit(fieldNamed(route, name), value)) {
            throw badInput(name + " is of the wrong type", std::string("Give ") + wanted + ".");
        }
        // An unset variable in a script must not turn into the default policy.
        if (value == Json("") &&
            std::ranges::count(std::array{"policy", "runtime", "identity", "ceiling"}, name) > 0) {
            throw badInput(name + " is empty", "Give one, or leave it out.");
        }
        params.set(name, value);
    }
    for (const Field& field : route.fields) {
        if (field.required && !params.has(field.name)) {
            throw badInput(std::string(field.name) + " is missing", std::string(field.description) + ".");
        }
    }
    return params;
}

} // namespace

Call callOf(const Routes& routes, const http::Head& head, std::string_view body) {
    const std::string_view target = head.target;
    const std::string_view path = target.substr(0, target.find('?'));
    const std::string_view query = target.substr(std::min(path.size() + 1, target.size()));
    std::vector<std::string> verbs;
    for (const Route& route : routes) {
        if (auto parts = partsOf(route.path, path); parts && route.verb == head.method) {
            return {route, withFields(std::move(*parts), route, query, body)};
        } else if (parts) {
            verbs.emplace_back(route.verb);
        }
    }
    if (verbs.empty()) {
        throw Rejection(404, "there is no route " + yaml::cited(path), "GET /v1/openapi.json lists them.");
    }
    throw Rejection(405, "this route takes no " + yaml::cited(head.method),
                    "Use " + join(verbs, " or ") + ".", {{"Allow", join(verbs, ", ")}});
}

} // namespace nodgate::api
