#include "core/base/text.h"
#include "core/highlight/syntax.h"

#include <map>

namespace nodgate::highlight {
namespace {

constexpr Enclosure slashes{"//", "", Token::Comment};
constexpr Enclosure stars{"/*", "*/", Token::Comment, true};
constexpr Enclosure hash{"#", "", Token::Comment};
constexpr Enclosure dashes{"--", "", Token::Comment};
constexpr Enclosure doubled{"\"", "\"", Token::Text};
constexpr Enclosure single{"'", "'", Token::Text};
constexpr Enclosure ticks{"`", "`", Token::Text, true};
constexpr Enclosure tripled{R"(""")", R"(""")", Token::Text, true};

std::map<std::string, Language> makeLanguages() {
    std::map<std::string, Language> all;
    const auto add = [&all](const char* names, const std::vector<Enclosure>& enclosures,
                            const std::string& keywords, bool ignoresCase = false) {
        const std::vector<std::string> words = split(keywords, ' ');
        for (const std::string& name : split(names, ' ')) {
            all[name] = {enclosures, {words.begin(), words.end()}, ignoresCase};
        }
    };
    const std::string common =
        "if else for while do break continue return switch case default true false const ";
    const std::string objects =
        common + "class new this try catch throw public private protected static enum void ";
    add("c h cc cpp cxx hh hpp m mm", {slashes, stars, doubled, single},
        objects + "auto bool char concept constexpr define delete double endif explicit extern float goto "
                  "ifdef ifndef include inline int long namespace noexcept nullptr operator override pragma "
                  "short sizeof struct template typedef typename union unsigned using virtual volatile");
    add("js jsx mjs cjs ts tsx mts qml vue svelte", {slashes, stars, doubled, single, ticks},
        objects +
            "as async await delete export extends finally from function implements import in instanceof "
            "interface let null of property readonly required signal super type typeof undefined var yield");
    add("java kt kts scala cs swift dart gradle groovy", {slashes, stars, tripled, doubled, single},
        objects +
            "abstract async await bool boolean def double extends final finally fun func guard implements "
            "import in int interface is let long namespace nil null object override package protocol "
            "record struct super throws using val var when");
    add("go", {slashes, stars, doubled, single, ticks},
        common + "chan defer func go import interface map nil package range select struct type var");
    add("rs", {slashes, stars, doubled},
        common +
            "as async await crate dyn enum fn impl in let loop match mod move mut pub ref self Self static "
            "struct super trait type unsafe use where");
    add("php", {slashes, stars, hash, doubled, single},
        objects + "array as echo elseif extends fn foreach function implements interface namespace null use");
    add("py pyi", {hash, tripled, {"'''", "'''", Token::Text, true}, doubled, single},
        "and as assert async await break class continue def del elif else except False finally for from "
        "global "
        "if import in is lambda None nonlocal not or pass raise return self True try while with yield");
    add("rb rake gemfile ex exs", {hash, doubled, single},
        "and begin case class def defmodule defp do else elsif end ensure false fn if in module nil not or "
        "raise require rescue return self then true unless until when while yield");
    add("sh bash zsh envrc bashrc", {hash, doubled, single},
        "case do done elif else esac exec exit export fi for function if in local readonly return set source "
        "then trap until while");
    add("dockerfile containerfile", {hash, doubled, single},
        "ADD ARG AS CMD COPY ENTRYPOINT ENV EXPOSE FROM LABEL RUN USER VOLUME WORKDIR");
    add("yaml yml toml ini cfg conf tf mk makefile cmake cmakelists.txt", {hash, doubled, single},
        "true false null");
    add("json jsonc json5", {slashes, stars, doubled}, "true false null");
    add("css scss less", {stars, doubled, single}, "import important media");
    add("html htm xml svg", {{"<!--", "-->", Token::Comment, true}, doubled},
        "a body button div form head html img input li link meta p script span style table ul");
    add("lua", {dashes, doubled, single},
        "and break do else elseif end false for function if in local nil not or repeat return then true "
        "until while");
    add("sql", {dashes, stars, single},
        "alter and as begin by commit create default delete distinct drop from group having in index insert "
        "into "
        "is join key left limit not null on or order primary references select set table union update values "
        "where with",
        true);
    return all;
}

} // namespace

const Language* languageOf(std::string_view path) {
    static const std::map<std::string, Language> languages = makeLanguages();
    const std::string name = toLower(path.substr(path.rfind('/') + 1));
    auto found = languages.find(name);
    found = found != languages.end() ? found : languages.find(name.substr(name.rfind('.') + 1));
    return found != languages.end() ? &found->second : nullptr;
}

} // namespace nodgate::highlight
