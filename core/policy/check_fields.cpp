#include "core/policy/check_fields.h"

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/base/utf8.h"
#include "core/yaml/yaml.h"

#include <algorithm>
#include <utility>

namespace nodgate::policy {
namespace {

enum class Opcode { Continuation = 0, Text = 1, Binary = 2, Close = 8, Ping = 9, Pong = 10 };

constexpr std::size_t longestControlPayload = 125;

Error frameFault(const std::string& cause) {
    return badInput("the frames break the WebSocket protocol: " + cause, "Send them as RFC 6455 says.");
}

Opcode readOpcode(const Json& frame) {
    static constexpr auto names =
        std::to_array<std::pair<std::string_view, Opcode>>({{"continuation", Opcode::Continuation},
                                                            {"text", Opcode::Text},
                                                            {"binary", Opcode::Binary},
                                                            {"close", Opcode::Close},
                                                            {"ping", Opcode::Ping},
                                                            {"pong", Opcode::Pong}});
    const Json& written = frame["opcode"];
    for (const auto& [name, opcode] : names) {
        if (equalsIgnoringCase(written.str(), name) || written.integer(-1) == static_cast<int>(opcode)) {
            return opcode;
        }
    }
    throw badInput("a frame's \"opcode\" is missing or reserved",
                   "Use text, binary, continuation, close, ping or pong.");
}

bool readBit(const Json& frame, const char* key, bool absent) {
    const Json& bit = frame[key];
    if (!bit.isNull() && !bit.isBool() && bit != Json(0) && bit != Json(1)) {
        throw badInput("a frame's " + yaml::cited(key) + " is not true or false", "Write it with no quotes.");
    }
    return bit.isInt() ? bit.integer() == 1 : bit.boolean(absent);
}

void refuseExtensions(const Json& frame) {
    if (readBit(frame, "rsv1", false)) {
        throw badInput("a frame is compressed (rsv1), and the gate agrees to no compression",
                       "Send it without permessage-deflate.");
    }
    if (readBit(frame, "rsv2", false) || readBit(frame, "rsv3", false)) {
        throw frameFault("a reserved bit is set");
    }
}

} // namespace

const std::string& textMember(const Json& object, const std::string& key) {
    if (!object[key].isString()) {
        throw badInput(yaml::cited(key) + (object.has(key) ? " is not a string" : " is missing"));
    }
    return object[key].str();
}

std::string bytesMember(const Json& object, const std::string& key) {
    const std::string encodedKey = key + "_base64";
    const std::string text = object[key].isNull() ? "" : textMember(object, key);
    std::string encoded = object[encodedKey].isNull() ? "" : textMember(object, encodedKey);
    if (!text.empty() && !encoded.empty()) {
        throw badInput("both " + yaml::cited(key) + " and " + yaml::cited(encodedKey) + " are given",
                       "Keep one.");
    }
    std::erase_if(encoded, [](char c) { return c == '\r' || c == '\n'; });
    encoded.append((4 - encoded.size() % 4) % 4, '=');
    std::optional<std::string> bytes = encoded.empty() ? text : fromBase64(encoded);
    if (!bytes) {
        throw badInput(yaml::cited(encodedKey) + " is not base64", "Use the standard alphabet.");
    }
    return std::move(*bytes);
}

const Json::Array& listMember(const Json& object, const std::string& key) {
    if (!object[key].isArray()) {
        throw badInput(yaml::cited(key) + (object.has(key) ? " is not a list" : " is missing"),
                       "Give it as a list, in square brackets.");
    }
    return object[key].items();
}

std::vector<std::string> readFrames(const Json::Array& frames) {
    std::vector<std::string> payloads;
    std::string message;
    Opcode open = Opcode::Continuation; // The type of the unfinished message, if there is one.
    for (const Json& frame : frames) {
        const Opcode opcode = readOpcode(frame);
        const bool last = readBit(frame, "fin", true);
        refuseExtensions(frame);
        std::string payload = bytesMember(frame, "payload");
        if (opcode >= Opcode::Close) {
            if (!last || payload.size() > longestControlPayload) {
                throw frameFault("a control frame is fragmented, or longer than 125 bytes");
            }
            payloads.push_back(std::move(payload));
            continue;
        }
        if ((opcode == Opcode::Continuation) == (open == Opcode::Continuation)) {
            throw frameFault(opcode == Opcode::Continuation ? "a continuation continues nothing"
                                                            : "a message begins inside another");
        }
        open = std::max(open, opcode);
        message += payload;
        if (last) {
            if (open == Opcode::Text && !isUtf8(message)) {
                throw frameFault("a text message is not UTF-8");
            }
            payloads.push_back(std::exchange(message, {}));
            open = Opcode::Continuation;
        }
    }
    if (!message.empty()) {
        payloads.push_back(std::move(message));
    }
    return payloads;
}

} // namespace nodgate::policy
