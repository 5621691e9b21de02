#include "core/base/text.h"
#include "core/yaml/value.h"

#include <algorithm>

namespace nodgate::yaml {
namespace {

Value::Kind kindOf(const std::shared_ptr<const Value>& value) {
    return value ? value->kind : Value::Kind::Null;
}

std::string describeValue(const Value& value) {
    switch (value.kind) {
    case Value::Kind::Scalar:
        return cited(value.text);
    case Value::Kind::List:
        return "a list";
    case Value::Kind::Map:
        return "a map";
    case Value::Kind::Null:
        break;
    }
    return "nothing";
}

} // namespace

Node Node::parse(std::string_view text, const std::string& file) {
    if (text.size() > maxBytes) {
        throw errorAt(file, 1, "", "larger than the limit of " + std::to_string(maxBytes) + " bytes",
                      "Check that it is the right file.");
    }
    const Value::Child root = parseDocument(cleanText(text), file);
    Node node;
    node.m_value = root.value;
    node.m_file = file;
    node.m_line = root.line;
    return node;
}

Node Node::load(const fs::path& file) {
    return parse(readFile(file, maxBytes), file.string());
}

bool Node::isList() const {
    return kindOf(m_value) == Value::Kind::List;
}

bool Node::isMap() const {
    return kindOf(m_value) == Value::Kind::Map;
}

const std::string& Node::string() const {
    if (kindOf(m_value) != Value::Kind::Scalar) {
        throw mismatch("text", "Give one value, in quotes if it holds any of [ ] { } : #.");
    }
    return m_value->text;
}

bool Node::boolean() const {
    const std::string word = m_value ? toLower(m_value->text) : "";
    if (word == "true" || word == "yes" || word == "on") {
        return true;
    }
    if (word == "false" || word == "no" || word == "off") {
        return false;
    }
    throw mismatch("true or false", "Write one of the two.");
}

std::int64_t Node::integer(std::int64_t least, std::int64_t most) const {
    const auto number = m_value ? parseInteger(m_value->text) : std::nullopt;
    if (!number || *number < least || *number > most) {
        throw mismatch("a whole number from " + std::to_string(least) + " to " + std::to_string(most),
                       "Write it in digits, with no unit.");
    }
    return *number;
}

std::vector<Node> Node::items() const {
    if (kindOf(m_value) == Value::Kind::Null) {
        return {};
    }
    if (!isList()) {
        throw mismatch("a list", "Write it as [a, b], or begin each item's line with \"- \".");
    }
    std::vector<Node> all;
    all.reserve(m_value->children.size());
    for (const Value::Child& item : m_value->children) {
        all.push_back(child(item.value, itemPath(m_path, all.size()), item.line));
    }
    return all;
}

std::vector<std::string> Node::strings() const {
    std::vector<std::string> all;
    for (const Node& item : items()) {
        all.push_back(item.string());
    }
    return all;
}

std::vector<Node> Node::entries() const {
    std::vector<Node> all;
    for (const Value::Child& entry : asMap().children) {
        all.push_back(child(entry.value, memberPath(m_path, entry.key), entry.line));
        all.back().m_key = entry.key;
    }
    return all;
}

Node Node::operator[](std::string_view key) const {
    const auto& children = asMap().children;
    const auto found = std::ranges::find(children, key, &Value::Child::key);
    Node node = found == children.end() ? child(nullptr, memberPath(m_path, key), m_line)
                                        : child(found->value, memberPath(m_path, key), found->line);
    node.m_key = key;
    return node;
}

void Node::allowKeys(const std::vector<std::string>& keys) const {
    for (const Node& entry : entries()) {
        if (std::ranges::find(keys, entry.key()) == keys.end()) {
            const auto slip = slipIn(entry.key());
            throw slip
                ? errorAt(m_file, entry.m_line, entry.m_path, "unknown key, with " + slip->name, slip->remedy)
                : entry.error("unknown key", suggestion(entry.key(), keys));
        }
    }
}

std::size_t Node::oneOf(const std::vector<std::string>& words) const {
    const std::string text = m_value ? m_value->text : "";
    for (std::size_t at = 0; at < words.size(); ++at) {
        if (equalsIgnoringCase(text, words[at])) {
            return at;
        }
    }
    throw mismatch("a known word", suggestion(text, words));
}

Error Node::error(const std::string& cause, std::string remedy) const {
    if (const auto slip = m_value && m_value->bare ? slipAround(m_value->text) : std::nullopt) {
        return errorAt(m_file, m_line, m_path, cause + ", and it holds " + slip->name, slip->remedy);
    }
    if (const auto slip = slipIn(m_key)) {
        return errorAt(m_file, m_line, m_path, cause + ", and its key holds " + slip->name,
                       slip->remedy + " " + remedy);
    }
    return errorAt(m_file, m_line, m_path, cause, std::move(remedy));
}

Node Node::child(std::shared_ptr<const Value> value, std::string path, int line) const {
    Node node;
    node.m_value = std::move(value);
    node.m_file = m_file;
    node.m_path = std::move(path);
    node.m_line = line;
    return node;
}

Error Node::mismatch(const std::string& wanted, std::string remedy) const {
    if (!m_value) {
        return error("the key is missing", "Add `" + m_key + ":`. " + remedy);
    }
    const std::string cause = "expected " + wanted + ", found " + describeValue(*m_value);
    // A list whose items have the wrong dash reads as a map.
    const auto slip =
        slipIn(isMap() && !m_value->children.empty() ? m_value->children[0].key : m_value->text);
    return slip ? error(cause + ", with " + slip->name, slip->remedy + " " + remedy)
                : error(cause, std::move(remedy));
}

const Value& Node::asMap() const {
    static const Value empty;
    if (kindOf(m_value) == Value::Kind::Null) {
        return empty;
    }
    if (!isMap()) {
        throw mismatch("a map", "Write `key: value` pairs, with a space after each colon.");
    }
    return *m_value;
}

} // namespace nodgate::yaml
