#include "core/inspect/inspect.h"

#include "core/base/text.h"
#include "core/inspect/body.h"
#include "core/inspect/entropy.h"
#include "core/inspect/head.h"
#include "core/inspect/search.h"
#include "core/scan/decode.h"

namespace nodgate::inspect {
namespace {

void scanInto(std::vector<Finding>& findings, std::string_view text, std::string_view where,
              const Known* known) {
    for (Hit& hit : search(text, known)) {
        report(findings, std::move(hit.finding), where);
    }
}

void scanFields(std::vector<Finding>& findings, const std::vector<Field>& fields, std::string_view where,
                const Known* known) {
    for (Hit& hit : searchJoined(joinings(fields), known)) {
        reportSplit(findings, std::move(hit.finding), where);
    }
}

void scanContent(std::vector<Finding>& findings, const Body& body, std::string_view sent,
                 const Known* known) {
    if (!body.problem().empty()) {
        report(findings, unscannable({}, body.problem()), "body");
    }
    scanInto(findings, body.text(), "body", known);
    if (body.decoded()) {
        // A stream's own header has room for a name and a comment, and a broken one may be plain text.
        for (Hit& hit : searchAsSent(sent, known)) {
            report(findings, std::move(hit.finding), "body");
        }
    }
}

/// The search of the whole body reads parts in base64 and gzip; these encodings it cannot guess.
void scanEncodedParts(std::vector<Finding>& findings, std::string_view text, const Known* known) {
    const std::vector<FormPart> parts = formParts(text);
    std::size_t inflated = 0;
    for (const FormPart& part : parts) {
        const std::string transfer = toLower(headerValues(part.headers, "content-transfer-encoding"));
        if (transfer != "quoted-printable" && headerValues(part.headers, "content-encoding").empty()) {
            continue;
        }
        const std::string bytes = transfer == "quoted-printable" ? scan::decodeQuotedPrintable(part.content)
                                  : transfer == "base64"         ? scan::decodeBase64(part.content)
                                                                 : std::string(part.content);
        const Body body(part.headers, bytes);
        inflated += body.text().size();
        if (inflated > maxScanBytes) {
            report(findings, unscannable({}, "it decompresses to more than the limit"), "body");
            return;
        }
        scanContent(findings, body, bytes, known);
    }
    if (parts.size() > maxFields) {
        report(findings, unscannable({}, "it has more than " + std::to_string(maxFields) + " parts"), "body");
    }
}

} // namespace

std::vector<Finding> scanRequest(const HttpRequest& request, const Options& options) {
    std::vector<Finding> findings;
    std::vector<Field> fields;
    scanHead(request, options.known, findings, options.cleared);
    addHeadFields(fields, request);
    if (!request.body.empty()) {
        const Body body(request.headers, request.body);
        scanContent(findings, body, request.body, options.known);
        scanEncodedParts(findings, body.text(), options.known);
        addBodyFields(fields, body.text());
    }
    scanFields(findings, fields, "several fields", options.known);
    if (options.entropy) {
        findRandomData(request.url, findings);
    }
    return findings;
}

std::vector<Finding> scanText(std::string_view text, std::string_view where, const Options& options) {
    std::vector<Finding> findings;
    scanInto(findings, text, where, options.known);
    std::vector<Field> fields;
    addTextFields(fields, text);
    scanFields(findings, fields, where, options.known);
    return findings;
}

std::vector<Finding> scanJson(const Json& value, std::string_view where, const Options& options) {
    return scanText(value.dump(), where, options);
}

} // namespace nodgate::inspect
