#include "core/yamledit/outline.h"

#include "core/base/text.h"
#include "core/yaml/yaml.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/node/node.h> // Else the linter takes parser.h's YAML::Node for a misplaced yaml::Node.
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <sstream>

namespace nodgate::yamledit {
namespace {

/// yaml-cpp tells where a value begins. Where it ends is worked out here.
class Outliner : public YAML::EventHandler {
public:
    explicit Outliner(const std::string& text) : m_text(text) {}

    Outlined result;

    void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& /*mark*/, YAML::anchor_t anchor) override {
        Outline null = opened(Outline::Kind::Null, m_reached, "?", anchor);
        const std::size_t at = std::min(m_text.find_first_not_of(' ', null.lead), m_text.size());
        const std::string word = toLower(m_text.substr(at, 4));
        null.begin = null.lead;
        null.end = word == "null" ? at + 4 : word.starts_with('~') ? at + 1 : null.lead;
        close(std::move(null));
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t /*anchor*/) override {
        result.exact = false;
        close(opened(Outline::Kind::Null, mark.pos, "?", YAML::NullAnchor));
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& text) override {
        Outline scalar = opened(Outline::Kind::Scalar, mark.pos, tag, anchor);
        scalar.text = text;
        const char quote = m_text[scalar.begin];
        if (quote == '"' || quote == '\'') {
            std::size_t at = scalar.begin + 1;
            const auto escapes = [&] {
                return quote == '"' ? m_text[at] == '\\' : m_text.compare(at, 2, "''") == 0;
            };
            while (at < m_text.size() && (m_text[at] != quote || escapes())) {
                at += escapes() ? 2 : 1;
            }
            scalar.end = std::min(at + 1, m_text.size());
        } else if (m_text.compare(scalar.begin, text.size(), text) == 0 && quote != '|' && quote != '>') {
            scalar.end = scalar.begin + text.size();
        } else {
            result.exact = false;
        }
        close(std::move(scalar));
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value style) override {
        push(opened(Outline::Kind::List, mark.pos, tag, anchor), style);
    }

    void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value style) override {
        push(opened(Outline::Kind::Map, mark.pos, tag, anchor), style);
    }

    void OnSequenceEnd() override { pop(']'); }
    void OnMapEnd() override { pop('}'); }

private:
    struct Open {
        Outline outline;
        std::optional<Outline> key;
    };

    /// The next `sign` that is in no comment. Only blanks and commas may come before it.
    std::size_t seek(char sign) {
        std::size_t at = m_reached;
        while ((at = m_text.find_first_not_of(" \t\n,", at)) < m_text.size() && m_text[at] == '#') {
            at = m_text.find('\n', at);
        }
        result.exact = result.exact && at < m_text.size() && m_text[at] == sign;
        return result.exact ? at : m_reached;
    }

    Outline opened(Outline::Kind kind, std::size_t begin, const std::string& tag, YAML::anchor_t anchor) {
        begin = std::min(begin, m_text.size());
        result.exact = result.exact && anchor == YAML::NullAnchor && (tag == "?" || tag == "!");
        Outline outline{.kind = kind, .start = begin, .lead = begin, .begin = begin, .end = begin};
        if (!m_open.empty() && m_open.back().key) {
            outline.key = m_open.back().key->text;
            outline.start = m_open.back().key->begin;
            outline.lead = seek(':') + 1;
        } else if (!m_open.empty() && m_open.back().outline.kind == Outline::Kind::List &&
                   !m_open.back().outline.flow) {
            outline.start = seek('-');
            outline.lead = outline.start + 1;
        }
        outline.lead = std::min(outline.lead, m_text.size());
        return outline;
    }

    void push(Outline outline, YAML::EmitterStyle::value style) {
        outline.flow = style == YAML::EmitterStyle::Flow;
        m_reached = outline.begin + (outline.flow ? 1 : 0);
        m_open.push_back({std::move(outline)});
    }

    void pop(char closer) {
        Outline outline = std::move(m_open.back().outline);
        m_open.pop_back();
        outline.end = outline.flow ? seek(closer) + 1 : m_reached;
        close(std::move(outline));
    }

    void close(Outline outline) {
        m_reached = std::min(outline.end, m_text.size());
        if (m_open.empty()) {
            result.root = std::move(outline);
        } else if (Open& open = m_open.back(); open.outline.kind == Outline::Kind::Map && !open.key) {
            open.key = std::move(outline);
        } else {
            open.outline.children.push_back(std::move(outline));
            open.key.reset();
        }
    }

    const std::string& m_text;
    std::vector<Open> m_open;
    std::size_t m_reached = 0;
};

} // namespace

Json Outline::value() const {
    Json json = kind == Kind::Scalar ? Json(text)
                : kind == Kind::List ? Json::array()
                : kind == Kind::Map  ? Json::object()
                                     : Json();
    for (const Outline& each : children) {
        kind == Kind::List ? json.push(each.value()) : json.set(each.key, each.value());
    }
    return json;
}

const Outline* Outline::child(const std::string& step) const {
    const auto at =
        kind == Kind::List
            ? static_cast<std::size_t>(parseInteger(step).value_or(-1))
            : static_cast<std::size_t>(std::ranges::find(children, step, &Outline::key) - children.begin());
    return at < children.size() ? &children[at] : nullptr;
}

Outlined outline(const std::string& text) {
    yaml::Node::parse(text, "the text");
    std::istringstream stream(text);
    Outliner outliner(text);
    YAML::Parser(stream).HandleNextDocument(outliner);
    return std::move(outliner.result);
}

} // namespace nodgate::yamledit
