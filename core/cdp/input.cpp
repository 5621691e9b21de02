// A person's mouse and keys.

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/cdp/commands.h"

#include <algorithm>
#include <map>

namespace nodgate::cdp {
namespace {

constexpr std::size_t longestInputText = 1 << 20;

/// Chromium edits and moves by Windows' key codes, on every system.
int keyCodeOf(const std::string& key) {
    static const std::map<std::string, int> named{
        {"Backspace", 8},   {"Tab", 9},        {"Enter", 13},  {"Shift", 16},     {"Control", 17},
        {"Alt", 18},        {"CapsLock", 20},  {"Escape", 27}, {" ", 32},         {"PageUp", 33},
        {"PageDown", 34},   {"End", 35},       {"Home", 36},   {"ArrowLeft", 37}, {"ArrowUp", 38},
        {"ArrowRight", 39}, {"ArrowDown", 40}, {"Insert", 45}, {"Delete", 46},    {"Meta", 91},
        {"ContextMenu", 93}};
    if (const auto found = named.find(key); found != named.end()) {
        return found->second;
    }
    if (key.size() == 1) {
        return std::isalnum(static_cast<unsigned char>(key[0])) != 0 ? toUpper(key)[0] : 0;
    }
    const std::int64_t function = key.starts_with('F') ? parseInteger(key.substr(1)).value_or(0) : 0;
    return function >= 1 && function <= 24 ? 111 + static_cast<int>(function) : 0;
}

const char* chosen(const Json& input, const char* key, const std::map<std::string, const char*>& choices) {
    const auto found = choices.find(input[key].str());
    if (found == choices.end()) {
        throw badInput(std::string("the input's `") + key + "` is not one that the browser takes");
    }
    return found->second;
}

Json pointerAt(const Json& input, double scale) {
    if (!input["x"].isNumber() || !input["y"].isNumber()) {
        throw badInput("the input has no `x` and `y`");
    }
    return Json::object({{"x", input["x"].number() * scale},
                         {"y", input["y"].number() * scale},
                         {"modifiers", input["modifiers"].integer() & 15}});
}

Json mouseParams(const Json& input, double scale) {
    const bool moves = input["action"].str() == "move";
    Json params = pointerAt(input, scale);
    params.set("type",
               chosen(input, "action",
                      {{"press", "mousePressed"}, {"release", "mouseReleased"}, {"move", "mouseMoved"}}));
    params.set(
        "button",
        chosen(input, "button",
               {{"left", "left"}, {"middle", "middle"}, {"right", "right"}, {"none", "none"}, {"", "none"}}));
    return params.set("clickCount", moves ? 0 : std::clamp<std::int64_t>(input["clicks"].integer(), 1, 3));
}

Json keyParams(const Json& input) {
    constexpr int shortcutBits = 2 | 4; // Control and Meta.
    const std::string& key = input["key"].str();
    const std::int64_t modifiers = input["modifiers"].integer() & 15;
    std::string text = key == "Enter" ? "\r" : input["text"].str();
    if (key != "Enter" && !text.empty() &&
        ((modifiers & shortcutBits) != 0 || static_cast<unsigned char>(text[0]) < ' ' || text[0] == '\x7F')) {
        text.clear();
    }
    const char* const type =
        chosen(input, "action", {{"press", text.empty() ? "rawKeyDown" : "keyDown"}, {"release", "keyUp"}});
    return Json::object({{"type", type},
                         {"key", key},
                         {"text", input["action"].str() == "press" ? text : ""},
                         {"windowsVirtualKeyCode", keyCodeOf(key)},
                         {"modifiers", modifiers}});
}

/// As an address bar reads it.
std::string typedAddress(std::string_view typed) {
    std::string url(trimmed(typed));
    if (!url.empty() && !isWebAddress(url) && url.find("://") == std::string::npos) {
        url.insert(0, url.starts_with("localhost") || url.starts_with("127.") ? "http://" : "https://");
    }
    if (!isWebAddress(url)) {
        throw badInput("the browser opens only http and https addresses");
    }
    return url;
}

} // namespace

Command commandFor(const Json& input, double scale) {
    const std::string& type = input["type"].str();
    if (input["text"].str().size() > longestInputText || input["url"].str().size() > longestInputText) {
        throw badInput("the input is longer than the limit of 1 MiB");
    }
    if (type == "mouse") {
        return {"Input.dispatchMouseEvent", mouseParams(input, scale)};
    }
    if (type == "wheel") {
        Json params = pointerAt(input, scale).set("type", "mouseWheel");
        return {"Input.dispatchMouseEvent",
                params.set("deltaX", input["dx"].number()).set("deltaY", input["dy"].number())};
    }
    if (type == "key") {
        return {"Input.dispatchKeyEvent", keyParams(input)};
    }
    if (type == "text") {
        return {"Input.insertText", Json::object({{"text", input["text"].str()}})};
    }
    if (type == "navigate") {
        return {"Page.navigate", Json::object({{"url", typedAddress(input["url"].str())}})};
    }
    if (type == "reload") {
        return {"Page.reload", Json::object()};
    }
    if (type == "back" || type == "forward") {
        return {"Page.getNavigationHistory", Json::object()};
    }
    throw badInput("the input's `type` is not one that the browser takes",
                   "Give mouse, wheel, key, text, navigate, back, forward or reload.");
}

} // namespace nodgate::cdp
