#include "core/base/text.h"
#include "core/base/utf8.h"
#include "core/yaml/value.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h> // Else the linter takes parser.h's YAML::Node for a misplaced yaml::Node.
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace nodgate::yaml {
namespace {

constexpr const char* quoteRemedy = "Put quotes around a value that begins with *, & or !.";

/// Builds the tree from yaml-cpp's events. Its own tree keeps duplicate keys and has no limit on
/// what aliases expand to.
class TreeBuilder : public YAML::EventHandler {
public:
    explicit TreeBuilder(std::string file) : m_file(std::move(file)) {}

    const Value::Child& root() const { return m_root; }

    Error error(int line, const std::string& cause, std::string remedy) const {
        std::string path;
        for (const Open& open : m_open) {
            if (open.value.kind == Value::Kind::List) {
                path = itemPath(path, open.value.children.size());
            } else if (open.key) {
                path = memberPath(path, open.key->key);
            }
        }
        return errorAt(m_file, line, path, cause, std::move(remedy));
    }

    /// Where the innermost list or map that is still open begins.
    int openLine() const { return m_open.empty() ? 1 : m_open.back().line; }
    /// Where the last key or value that was read whole stands.
    int lastLine() const { return m_lastLine; }

    void OnDocumentStart(const YAML::Mark& mark) override {
        if (m_root.value) {
            throw error(mark.line + 1, "a second document begins here",
                        "Keep one document: remove the --- line, or check the indentation.");
        }
    }

    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { finish({}, mark.line + 1, anchor); }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = m_anchors.find(anchor);
        if (found == m_anchors.end()) {
            throw error(mark.line + 1, "an alias stands inside its own anchor", "Write the value out.");
        }
        charge(found->second->weight, mark.line + 1);
        checkDepth(found->second->height, mark.line + 1);
        attach(found->second, mark.line + 1);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& text) override {
        checkTag(tag, mark.line + 1);
        if (!isUtf8(text)) {
            throw error(mark.line + 1, cited(text) + " is not UTF-8", "Save the file as UTF-8.");
        }
        finish({Value::Kind::Scalar, text, tag == "?"}, mark.line + 1, anchor);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        begin(Value::Kind::List, mark.line + 1, tag, anchor);
    }

    void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        begin(Value::Kind::Map, mark.line + 1, tag, anchor);
    }

    void OnSequenceEnd() override { end(); }
    void OnMapEnd() override { end(); }

private:
    struct Open {
        Value value;
        int line;
        YAML::anchor_t anchor;
        std::optional<Value::Child> key; ///< In a map: the key that waits for its value.
        std::map<std::string, int> keyLines;
    };

    void checkTag(const std::string& tag, int line) const {
        if (tag != "?" && tag != "!" && tag != "tag:yaml.org,2002:str") {
            throw error(line, "the tag " + cited(tag) + " is not supported", quoteRemedy);
        }
    }

    void checkDepth(std::size_t added, int line) const {
        if (m_open.size() + added > maxDepth) {
            throw error(line, "nested deeper than " + std::to_string(maxDepth) + " levels",
                        "Check that it is the right file.");
        }
    }

    void charge(std::size_t weight, int line) {
        m_weight += weight;
        if (m_weight > maxBytes) {
            throw error(line, "the values expand to more than " + std::to_string(maxBytes) + " bytes",
                        "Use fewer aliases.");
        }
    }

    void begin(Value::Kind kind, int line, const std::string& tag, YAML::anchor_t anchor) {
        checkTag(tag, line);
        checkDepth(1, line);
        m_open.push_back({{.kind = kind, .height = 1}, line, anchor});
    }

    void end() {
        Open open = std::move(m_open.back());
        m_open.pop_back();
        finish(std::move(open.value), open.line, open.anchor);
    }

    void finish(Value value, int line, YAML::anchor_t anchor) {
        const std::size_t own = value.text.size() + 1;
        charge(own, line);
        value.weight += own;
        const auto shared = std::make_shared<const Value>(std::move(value));
        if (anchor != YAML::NullAnchor) {
            m_anchors[anchor] = shared;
        }
        attach(shared, line);
    }

    void attach(const std::shared_ptr<const Value>& value, int line) {
        m_lastLine = std::max(m_lastLine, line);
        if (m_open.empty()) {
            m_root = {"", line, value};
            return;
        }
        Open& open = m_open.back();
        open.value.weight += value->weight;
        open.value.height = std::max(open.value.height, value->height + 1);
        if (open.value.kind == Value::Kind::List) {
            open.value.children.push_back({"", line, value});
        } else if (open.key) {
            open.value.children.push_back({std::move(open.key->key), open.key->line, value});
            open.key.reset();
        } else {
            takeKey(open, *value, line);
        }
    }

    void takeKey(Open& map, const Value& key, int line) const {
        if (key.kind != Value::Kind::Scalar) {
            throw error(line, "a key must be text", "Write `key: value`, with quotes around an unusual key.");
        }
        map.key = Value::Child{key.text, line};
        if (const auto [first, fresh] = map.keyLines.emplace(key.text, line); !fresh) {
            const std::string cause = "the key appears twice, first on line " + std::to_string(first->second);
            const auto slip =
                key.bare ? slipAround(key.text) : std::nullopt; // As in a list with the wrong dash.
            throw slip ? error(line, cause + ", and it holds " + slip->name, slip->remedy)
                       : error(line, cause, "Merge the two, or remove one.");
        }
    }

    std::string m_file;
    Value::Child m_root;
    std::vector<Open> m_open;
    std::map<YAML::anchor_t, std::shared_ptr<const Value>> m_anchors;
    std::size_t m_weight = 0;
    int m_lastLine = 1;
};

/// yaml-cpp takes some control characters for the end of the input and drops what follows.
void refuseControlCharacters(std::string_view text, const std::string& file) {
    int line = 1;
    for (const char c : text) {
        if (c == '\n') {
            ++line;
        } else if (c == '\0') {
            throw errorAt(file, line, "",
                          "holds NUL bytes, as UTF-32 does, and UTF-16 with no byte-order mark",
                          "Save the file as UTF-8 text.");
        } else if (static_cast<unsigned char>(c) < ' ' && c != '\t') {
            throw errorAt(file, line, "", "holds the control character " + revealed({&c, 1}),
                          "Remove it, and save the file as UTF-8 text.");
        }
    }
}

/// Text pasted from a web page has these. They look like spaces, but YAML takes them for letters.
void refuseNoBreakSpaces(std::string_view text, const std::string& file) {
    int number = 0;
    for (const std::string& line : split(text, '\n')) {
        ++number;
        const std::size_t at = line.find("\u00A0");
        if (at < line.find_first_of("#\"'") && (at == line.find_first_not_of(" -") || line[at - 1] == ':')) {
            throw errorAt(file, number, "", "a no-break space (U+00A0) stands for a space",
                          "Type an ordinary space there.");
        }
    }
}

/// The first line from `first` on with an odd number of quotes.
int unclosedQuoteLine(const std::vector<std::string>& lines, int first) {
    for (std::size_t at = first - 1; at < lines.size(); ++at) {
        if (std::ranges::count(lines[at], '"') % 2 != 0 || std::ranges::count(lines[at], '\'') % 2 != 0) {
            return static_cast<int>(at) + 1;
        }
    }
    return first;
}

Error syntaxError(const TreeBuilder& builder, std::string_view text, const YAML::Exception& exception) {
    namespace messages = YAML::ErrorMsg;
    const std::string& message = exception.msg;
    const std::vector<std::string> lines = split(text, '\n');
    const int line = std::max(exception.mark.line, 0) + 1;
    const auto textOf = [&lines](int number) -> const std::string& {
        return lines[std::clamp<std::size_t>(number, 1, lines.size()) - 1];
    };
    // A line with a slip often reads as the start of a value, and only a later one fails.
    const auto near = [&](int number, const std::string& cause, const std::string& remedy) {
        for (const int suspect : {number, std::max(number - 1, 1), unclosedQuoteLine(lines, 1)}) {
            const std::string& written = textOf(suspect);
            if (const auto slip = slipIn(written.substr(0, written.find('#')))) {
                return builder.error(number,
                                     cause + ", and line " + std::to_string(suspect) + " holds " + slip->name,
                                     slip->remedy + " " + remedy);
            }
        }
        return builder.error(number, cause, remedy);
    };
    // yaml-cpp notices these two far below the mistake.
    if (message == messages::EOF_IN_SCALAR) {
        return near(unclosedQuoteLine(lines, builder.lastLine()), "a quote is never closed",
                    "Add the closing quote.");
    }
    if (message == messages::END_OF_SEQ_FLOW || message == messages::END_OF_MAP_FLOW) {
        return near(builder.openLine(), "a bracket or brace is not closed",
                    "Close it, put commas between its items, and quote unusual values.");
    }
    const std::string& source = textOf(line);
    if (trimmed(source).starts_with("```")) {
        return builder.error(line, "this line is a Markdown code fence", "Remove the lines with ```.");
    }
    if (source.find('\t') < source.find_first_not_of(" \t")) {
        return builder.error(line, "a tab indents this line", "Indent with spaces.");
    }
    if (message == "unknown token" && source.find('?') != std::string::npos) {
        return builder.error(line, "malformed YAML: a bare ? between brackets", "Put that value in quotes.");
    }
    const bool aboutAlias =
        message.find("anchor") != std::string::npos || message.find("alias") != std::string::npos;
    return near(line, "malformed YAML: " + revealed(elided(message, 100)),
                aboutAlias ? quoteRemedy : "Check the indentation, colons and quotes here.");
}

} // namespace

Value::Child parseDocument(std::string text, const std::string& file) {
    refuseControlCharacters(text, file);
    refuseNoBreakSpaces(text, file);
    // yaml-cpp accepts a quote that is never closed if the text ends in a line break, and takes
    // the rest of the file for the value. A final comment makes that an error.
    text += text.ends_with('\n') ? "#" : "\n#";
    std::istringstream stream(text);
    TreeBuilder builder(file);
    try {
        YAML::Parser parser(stream);
        while (parser.HandleNextDocument(builder)) {
            // The builder refuses a second document.
        }
    } catch (const YAML::Exception& exception) {
        throw syntaxError(builder, text, exception);
    }
    if (!builder.root().value || builder.root().value->kind == Value::Kind::Null) {
        throw errorAt(file, 1, "", "the file is empty", "Write at least one `key: value` line.");
    }
    return builder.root();
}

} // namespace nodgate::yaml
