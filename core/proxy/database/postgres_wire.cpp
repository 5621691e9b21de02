#include "core/proxy/database/postgres_wire.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>

namespace nodgate::proxy::postgres {
namespace {

constexpr std::uint32_t nullValue = 0xFFFFFFFF;

/// Spaces part the words, and a backslash keeps the next character.
std::vector<std::string> optionWords(std::string_view options) {
    std::vector<std::string> words(1);
    for (std::size_t i = 0; i < options.size(); ++i) {
        if (options[i] == '\\' && i + 1 < options.size()) {
            words.back().push_back(options[++i]);
        } else if (options[i] == ' ') {
            words.emplace_back();
        } else {
            words.back().push_back(options[i]);
        }
    }
    std::erase(words, "");
    return words;
}

void addParameter(Startup& startup, const std::string& name, const std::string& value) {
    if (name == "replication" || name == "options") {
        throw Failure{403, "sql.protocol", "the gate does not pass the connection parameter " + name,
                      "Use an ordinary connection: what a replication connection sends is not SQL."};
    }
    if (name == "nodgate.token") {
        startup.token = value;
    } else if (name == "nodgate.target") {
        startup.target = value;
    } else {
        std::erase_if(startup.parameters, [&](const auto& earlier) { return earlier.first == name; });
        startup.parameters.emplace_back(name, value);
    }
}

void addOptions(Startup& startup, std::string_view options) {
    for (const std::string& word : optionWords(options)) {
        if (word == "-c") {
            continue;
        }
        const std::string setting = word.substr(word.starts_with("-c") || word.starts_with("--") ? 2 : 0);
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos || equals == 0 || setting.starts_with('-')) {
            throw Failure{400, "sql.protocol", "the connection's options hold more than settings",
                          "Write each as -c name=value."};
        }
        addParameter(startup, replaced(setting.substr(0, equals), "-", "_"), setting.substr(equals + 1));
    }
}

bool isHarmless(std::string_view parameter) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"user", "database", "application_name", "client_encoding", "client_min_messages", "datestyle",
         "extra_float_digits", "intervalstyle", "standard_conforming_strings", "timezone"});
    return std::ranges::find(names, toLower(parameter)) != names.end();
}

} // namespace

Failure violation(const std::string& what) {
    return {400, "sql.protocol", "this is not PostgreSQL's protocol, version 3: " + what,
            "Use a PostgreSQL client."};
}

std::string_view Fields::bytes(std::size_t count) {
    if (count > m_rest.size()) {
        throw violation("a message ends too soon");
    }
    const std::string_view taken = m_rest.substr(0, count);
    m_rest.remove_prefix(count);
    return taken;
}

std::uint32_t Fields::number(std::size_t width) {
    std::uint32_t value = 0;
    for (const char byte : bytes(width)) {
        value = value << 8 | static_cast<std::uint8_t>(byte);
    }
    return value;
}

std::string Fields::text() {
    std::string value(bytes(m_rest.find('\0')));
    bytes(1);
    return value;
}

std::string Message::encoded() const {
    return std::string(type != 0 ? 1 : 0, type) + int32(static_cast<std::uint32_t>(body.size() + 4)) + body;
}

std::size_t bodySize(std::string_view header) {
    const std::uint32_t length = Fields(header.substr(header.size() - 4)).number(4);
    if (length < 4) {
        throw violation("a message's length is too small");
    }
    return length - 4;
}

std::string int32(std::uint32_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

std::string terminated(std::string_view text) {
    return std::string(text.substr(0, text.find('\0'))) + '\0';
}

std::string errorFor(const Failure& failure, bool fatal) {
    const std::string severity = fatal ? "FATAL" : "ERROR";
    const std::string code = failure.rule.empty() ? "08006" : failure.status == 400 ? "08P01" : "42501";
    const std::string source =
        failure.rule.empty() ? "nodgate: " : "refused by nodgate (" + failure.rule + "): ";
    std::string body = terminated("S" + severity) + terminated("V" + severity) + terminated("C" + code) +
                       terminated("M" + source + failure.reason);
    if (!failure.advice.empty()) {
        body += terminated("H" + failure.advice);
    }
    return Message{'E', body + '\0'}.encoded();
}

Bind Bind::parse(std::string_view body) {
    Fields fields(body);
    Bind bind{fields.text(), fields.text()};
    fields.bytes(std::size_t{2} * fields.number(2));
    for (std::uint32_t left = fields.number(2); left > 0; --left) {
        if (const std::uint32_t size = fields.number(4); size != nullValue) {
            bind.values.emplace_back(fields.bytes(size));
        }
    }
    fields.bytes(std::size_t{2} * fields.number(2));
    if (!fields.atEnd()) {
        throw violation("a Bind message is too long");
    }
    return bind;
}

Startup Startup::parse(std::string_view body) {
    Fields fields(body);
    Startup startup{fields.number(4)};
    if (startup.version >> 16 != 3) {
        throw violation("the client asks for another version");
    }
    for (std::string name = fields.text(); !name.empty(); name = fields.text()) {
        if (const std::string value = fields.text(); name == "options") {
            addOptions(startup, value);
        } else {
            addParameter(startup, name, value);
        }
    }
    return startup;
}

std::string Startup::encoded() const {
    Message message{.body = int32(version)};
    for (const auto& [name, value] : parameters) {
        message.body += terminated(name) + terminated(value);
    }
    message.body.push_back('\0');
    return message.encoded();
}

std::string Startup::database() const {
    for (const std::string_view name : {"database", "user"}) {
        for (const auto& parameter : parameters) {
            if (parameter.first == name && !parameter.second.empty()) {
                return parameter.second;
            }
        }
    }
    return {};
}

std::string Startup::settingsAsSql() const {
    std::string sql;
    for (const auto& [name, value] : parameters) {
        if (!isHarmless(name)) {
            sql += "SET " + quotedName(toLower(name)) + " TO '" + replaced(value, "'", "''") + "';";
        }
    }
    return sql;
}

std::string quotedName(std::string_view name) {
    return '"' + replaced(name, "\"", "\"\"") + '"';
}

} // namespace nodgate::proxy::postgres
