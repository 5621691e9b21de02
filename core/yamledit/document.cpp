#include "core/yamledit/document.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::yamledit {
namespace {

using Kind = Outline::Kind;

std::string scalarText(const std::string& text) {
    const auto plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("_./-+ ").find(char(c)) != std::string_view::npos;
    };
    const bool bare = !text.empty() && std::ranges::all_of(text, plain) && trimmed(text) == text &&
                      !text.starts_with('-') && !equalsIgnoringCase(text, "null");
    return bare ? text : Json(text).dump();
}

std::string flowText(const Json& value) {
    std::vector<std::string> parts;
    for (const Json& item : value.items()) {
        parts.push_back(flowText(item));
    }
    for (const auto& [key, member] : value.members()) {
        parts.push_back(join({scalarText(key), flowText(member)}, ": "));
    }
    return value.isArray()    ? "[" + join(parts, ", ") + "]"
           : value.isObject() ? "{" + join(parts, ", ") + "}"
           : value.isString() ? scalarText(value.str())
                              : value.dump();
}

/// What follows the colon of a key in this column: mappings and lists of mappings get lines of their own.
std::string blockText(const Json& value, std::size_t column) {
    const std::string line = "\n" + std::string(column + 2, ' ');
    std::string text;
    for (const auto& [key, member] : value.members()) {
        text.append(line).append(scalarText(key)).append(":").append(blockText(member, column + 2));
    }
    if (std::ranges::any_of(value.items(), &Json::isObject)) {
        for (const Json& item : value.items()) {
            text.append(line).append("- ").append(flowText(item));
        }
    }
    return text.empty() ? " " + flowText(value) : text;
}

} // namespace

Document::Document(std::string text) : m_text(std::move(text)), m_outlined(outline(m_text)) {
    if (m_outlined.root.kind != Kind::Map) {
        throw badInput("the text is not a mapping", "Write `key: value` lines.");
    }
}

const Outline* Document::find(const Path& path) const {
    const Outline* found = &m_outlined.root;
    for (const std::string& step : path) {
        found = found != nullptr ? found->child(step) : nullptr;
    }
    return found;
}

Json Document::at(const Path& path) const {
    const Outline* found = find(path);
    return found != nullptr ? found->value() : Json();
}

int Document::lineOf(const Path& path) const {
    const Outline* found = find(path);
    const std::size_t at = found == nullptr ? 0 : found->key.empty() ? found->begin : found->start;
    return found != nullptr
               ? 1 + static_cast<int>(std::ranges::count(std::string_view(m_text).substr(0, at), '\n'))
               : 0;
}

std::size_t Document::lineStart(std::size_t at) const {
    return at == 0 ? 0 : m_text.rfind('\n', at - 1) + 1;
}

std::size_t Document::lineEnd(std::size_t at) const {
    return std::min(m_text.find('\n', at), m_text.size());
}

void Document::set(const Path& path, const Json& value) {
    const Path above(path.begin(), path.end() - 1);
    const Outline* parent = find(above);
    if (const Outline* old = find(path)) {
        const bool lines = !parent->flow && parent->kind == Kind::Map && old->kind == Kind::Null;
        const std::string text =
            lines ? blockText(value, old->start - lineStart(old->start)) : " " + flowText(value);
        if (text.starts_with('\n') && old->begin == old->end) {
            return splice(lineEnd(old->end), lineEnd(old->end), text);
        }
        const bool inPlace = old->kind == Kind::Scalar || old->flow;
        splice(inPlace ? old->begin : old->lead, old->end, text.substr(inPlace ? 1 : 0));
    } else if (parent == nullptr || parent->kind == Kind::Null) {
        set(above, Json::object({{path.back(), value}}));
    } else if (parent->kind == Kind::Map) {
        add(*parent, scalarText(path.back()) + ":", value);
    } else {
        throw badInput(join(above, ".") + " is not a mapping", "Mend it in the YAML.");
    }
}

void Document::append(const Path& list, const Json& item) {
    const Outline* old = find(list);
    if (old == nullptr || old->kind == Kind::Null) {
        set(list, Json(Json::Array{item}));
    } else if (old->kind == Kind::List) {
        add(*old, "", item);
    } else {
        throw badInput(join(list, ".") + " is not a list", "Mend it in the YAML.");
    }
}

void Document::add(const Outline& parent, const std::string& key, const Json& value) {
    if (parent.flow) {
        const std::size_t at = parent.children.empty() ? parent.begin + 1 : parent.children.back().end;
        return splice(at, at,
                      (parent.children.empty() ? ""
                       : m_text[at - 1] == ':' ? " , "
                                               : ", ") +
                          key + (key.empty() ? "" : " ") + flowText(value));
    }
    const std::size_t column = parent.children[0].start - lineStart(parent.children[0].start);
    splice(lineEnd(parent.end), lineEnd(parent.end),
           "\n" + std::string(column, ' ') +
               (key.empty() ? "- " + flowText(value) : key + blockText(value, column)));
}

void Document::remove(Path path) {
    const Outline* old = find(path);
    if (old == nullptr) {
        return;
    }
    path.pop_back();
    const Outline& parent = *find(path);
    if (parent.children.size() == 1) {
        if (!parent.key.empty()) {
            return remove(std::move(path));
        }
        const char* const empty = parent.kind == Kind::List ? "[]" : path.empty() ? "version: 1" : "{}";
        return splice(parent.begin, parent.end, empty);
    }
    const std::size_t line = lineStart(old->start);
    if (!parent.flow && m_text.find_first_not_of(' ', line) == old->start) {
        splice(line, std::min(lineEnd(old->end) + 1, m_text.size()), "");
    } else if (old != &parent.children.back()) {
        splice(old->start, (old + 1)->start, "");
    } else {
        splice((old - 1)->end, old->end, m_text[(old - 1)->end - 1] == ':' ? " " : "");
    }
}

/// Comments within what is replaced move above its line.
void Document::splice(std::size_t from, std::size_t to, const std::string& replacement) {
    if (!editable()) {
        throw badInput("the text has anchors, tags or values over several lines",
                       "Make the change in the YAML.");
    }
    const std::size_t line = lineStart(from);
    const std::string indent(std::min(m_text.find_first_not_of(' ', line), lineEnd(line)) - line, ' ');
    std::string comments;
    char quote = '\0';
    for (std::size_t at = from; at < to; ++at) {
        const char c = m_text[at];
        const char before = at == 0 ? '\n' : m_text[at - 1];
        if (quote != '\0') {
            const bool escape = quote == '"' ? c == '\\' : m_text.compare(at, 2, "''") == 0;
            at += escape ? 1 : 0;
            quote = c == quote && !escape ? '\0' : quote;
        } else if (c == '#' && std::isspace(static_cast<unsigned char>(before)) != 0) {
            comments.append(indent).append(m_text, at, lineEnd(at) - at).append("\n");
            at = lineEnd(at);
        } else if (c == '"' || c == '\'') {
            // Within a bare value it is a letter.
            const std::size_t last = at == 0 ? 0 : m_text.find_last_not_of(' ', at - 1);
            const bool opens =
                at == from || std::string_view("\n:-,[{").find(m_text[last]) != std::string_view::npos;
            quote = opens && m_text.find(c, at + 1) < to ? c : '\0';
        }
    }
    *this = Document(std::string(m_text).replace(from, to - from, replacement).insert(line, comments));
}

Path parsePath(std::string_view written) {
    return split(replaced(replaced(written, "[", "."), "]", ""), '.');
}

} // namespace nodgate::yamledit
