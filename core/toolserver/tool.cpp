#include "core/toolserver/tool.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace nodgate::toolserver {
namespace {

using Type = Parameter::Type;

const char* schemaType(Type type) {
    return std::array{"string", "integer", "boolean", "object", "array"}.at(static_cast<std::size_t>(type));
}

Json fromText(const Json& value, Type type) {
    try {
        return value.isString() && type != Type::Text
                   ? Json::parse(type == Type::Flag ? toLower(value.str()) : cleanText(value.str()))
                   : value;
    } catch (const Error&) {
        return value;
    }
}

Json readValue(const Parameter& parameter, const Json& given) {
    Json value = fromText(given, parameter.type);
    // To JSON Schema 5.0 is an integer, and Python clients send such.
    if (const double number = value.number(0.5);
        !value.isInt() && std::abs(number) < 1e15 && number == std::trunc(number)) {
        value = static_cast<std::int64_t>(number);
    }
    const std::array fits{value.isString(), value.isInt(), value.isBool(), value.isObject(),
                          value.isArray() && std::ranges::all_of(value.items(), &Json::isString)};
    const std::string most = std::to_string(parameter.most);
    if (!fits.at(static_cast<std::size_t>(parameter.type))) {
        throw badInput(parameter.name + " is not of the type " + schemaType(parameter.type),
                       parameter.description);
    }
    if (std::cmp_greater(value.str().size(), parameter.most)) {
        throw badInput(parameter.name + " is longer than the limit of " + most + " bytes", "Shorten it.");
    }
    if (std::cmp_greater(value.items().size(), parameter.most)) {
        throw badInput(parameter.name + " has more than " + most + " words", "Shorten it.");
    }
    if (value.integer() < 0 || value.integer() > parameter.most) {
        throw badInput(parameter.name + " is out of range", "Give a number from 0 to " + most + ".");
    }
    return value;
}

} // namespace

Json Tool::toJson() const {
    Json properties = Json::object();
    Json required = Json::array();
    for (const Parameter& parameter : parameters) {
        Json schema =
            Json::object({{"type", schemaType(parameter.type)}, {"description", parameter.description}});
        if (parameter.type == Type::Words) {
            schema.set("items", Json::object({{"type", "string"}}));
        }
        properties.set(parameter.name, schema);
        if (parameter.required) {
            required.push(parameter.name);
        }
    }
    return Json::object(
        {{"name", name},
         {"description", description},
         {"inputSchema",
          Json::object({{"type", "object"}, {"properties", properties}, {"required", required}})},
         {"annotations", Json::object({{"readOnlyHint", readOnly}})}});
}

Json Tool::read(const Json& arguments) const {
    if (!arguments.isNull() && !arguments.isObject()) {
        throw badInput("the arguments are not an object", "Give each by its name.");
    }
    for (const auto& [key, value] : arguments.members()) {
        if (std::ranges::count(parameters, key, &Parameter::name) == 0) {
            std::vector<std::string> names(parameters.size());
            std::ranges::transform(parameters, names.begin(), &Parameter::name);
            throw badInput(name + " has no argument \"" + revealed(elided(key, 64)) + "\"",
                           "It takes " + (names.empty() ? "none" : join(names, ", ")) + ".");
        }
    }
    Json typed = Json::object();
    for (const Parameter& parameter : parameters) {
        const Json& given = arguments[parameter.name];
        if (parameter.required && (given.isNull() || (given.isString() && trimmed(given.str()).empty()))) {
            throw badInput(name + " needs the argument " + parameter.name, parameter.description);
        }
        if (!given.isNull()) {
            typed.set(parameter.name, readValue(parameter, given));
        }
    }
    return typed;
}

} // namespace nodgate::toolserver
