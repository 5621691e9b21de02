// Text, JSON, addresses and other small values.

#include "core/base/digest.h"
#include "core/base/masker.h"
#include "core/base/text.h"
#include "core/model/url.h"
#include "core/proxies/proxies.h"
#include "core/receipts/signing_key.h"
#include "core/supervisor/workspace_settings.h"
#include "core/tracing/span.h"
#include "runtimes/ssh/destination.h"
#include "tests/fuzz/target.h"

namespace nodgate::fuzz {
namespace {

FUZZ(json, R"({"a":[1,-2.5e3,true,null],"b":{"c":"\u00e9\ud83d\ude00\n"},"d":18446744073709551615})",
     "[[[[[[0.1]]]]]]", R"({"a":1,"a":2})", "1e999") {
    const std::string quoted = Json(input).dump();
    expect(isUtf8(quoted) && (!isUtf8(input) || Json::parse(quoted).str() == input));
    const auto value = attempt([input] { return Json::parse(input); });
    if (value) {
        // Signatures cover the compact form, so writing what was written changes nothing.
        const std::string written = Json::parse(value->dump()).dump();
        expect(Json::parse(written).dump() == written);
        expect(written.find('\n') == Input::npos);
        std::ignore = std::pair(value->integer(), value->number());
    }
    return value.has_value();
}

FUZZ(text, "aGVsbG8=", "\xEF\xBB\xBFone\r\ntwo\x1B[0m \xE2\x80\xAE \xF0\x9F\x98",
     "\xFF\xFEx\0\x3D\xD8\x00\xDE"s, "-9223372036854775808") {
    expect(isHarmless(revealed(input)) && isHarmless(revealed(input, Layout::KeepLines), "\n\t"));
    expect(!isUtf8(input) || isUtf8(elided(input, 7)));
    expect(incompleteUtf8Tail(input) <= std::min<std::size_t>(input.size(), 3));
    expect(cleanText(input).size() <= 2 * input.size() + 3);
    expect(fromBase64(toBase64(input)) == input);
    const auto number = parseInteger(input);
    expect(!number || parseInteger(std::to_string(*number)) == number);
    return fromBase64(input).has_value();
}

FUZZ(masker, "abababab12\nxx abababababab12 abababab1", "secret-one\nsecret-onsecret-one") {
    const std::string secret(takeLine(input));
    const Masker masker({secret, "secret-two"});
    const std::string masked = sameInPieces(input, [&](const Pieces& pieces) {
        Masker stream = masker;
        std::string out;
        for (const Input piece : pieces) {
            out += stream.passesWhole(piece) ? std::string(piece) : stream.feed(piece);
        }
        return out + stream.finish();
    });
    expect(masked == masker.mask(input) && masked.size() == input.size());
    expect(secret.find('*') != Input::npos || !masker.isIn(masked));
    return masked != input;
}

FUZZ(url, "https://Example.COM.:8443/a/../b%2f?c=d#e", "http://[::ffff:127.0.0.1]/", "0x7f.1:80",
     "[64:ff9b::a00:1]", "0177.0.0.1", "http://user@a.test/") {
    if (const auto address = IpAddress::parse(input)) {
        expect(IpAddress::parse(address->toString()) == address);
    }
    if (const auto host = attempt([input] { return canonicalHost(input); })) {
        // A host has one spelling, or a rule for it could be walked around.
        expect(canonicalHost(*host) == *host && isHarmless(*host) && toLower(*host) == *host);
        const auto address = IpAddress::parse(*host);
        expect(!address || address->toString() == *host);
    }
    if (const auto endpoint = attempt([input] { return Endpoint::parse(input, 443); })) {
        expect(Endpoint::parse(endpoint->toString()) == *endpoint);
    }
    const auto url = attempt([input] { return Url::parse(input); });
    if (url) {
        const Url again = Url::parse(url->toString());
        expect(again.secure == url->secure && again.endpoint == url->endpoint && again.target == url->target);
        expect(url->target.starts_with('/') && url->target.find_first_of(" \r\n\0"s) == Input::npos);
    }
    return url.has_value();
}

FUZZ(values, "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01", "1.5GiB", "8080:3000", "~/.cache/x",
     "ed25519:" + std::string(64, 'A'), "me@[::1]:22", "http://u:p%40@proxy.test:3128",
     ".a.test,10.0.0.0/8") {
    if (const auto key = receipts::PublicKey::parse(input)) {
        expect(receipts::PublicKey::parse(key->text()) == key);
    }
    expect(attempt([input] { return supervisor::parseMemory(input); }).value_or(1) > 0);
    expect(attempt([input] { return supervisor::parseCpus(input); }).value_or(1) > 0);
    expect(attempt([input] { return supervisor::parsePublishedPort(input).second; }) != 0);
    if (const auto cache = attempt([input] { return supervisor::parseCache(input); })) {
        expect(isWithin((fs::path("/home") / *cache).lexically_normal(), "/home"));
    }
    if (const auto place = attempt([input] { return ssh::Destination::parse(input); })) {
        expect(!place->host.starts_with('-') && !place->user.starts_with('-'));
        expect((place->user + place->host + place->port).find_first_of(" \t\n'\"`$;&|<>(){}") == Input::npos);
    }
    std::vector<std::string> warnings;
    const auto through = proxies::Proxies::from(
        {{"HTTPS_PROXY", std::string(input)}, {"HTTP_PROXY", "p.test:1"}, {"NO_PROXY", std::string(input)}},
        warnings);
    std::ignore =
        std::pair(through.leadingTo(false, {"a.test", 80}), through.leadingTo(false, {"10.0.0.1", 80}));
    const auto span = tracing::Span::parse(input);
    expect(!span || tracing::Span::parse(span->traceparent()) == span);
    return span.has_value();
}

} // namespace
} // namespace nodgate::fuzz
