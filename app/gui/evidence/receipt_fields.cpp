#include "app/gui/evidence/receipt_fields.h"

namespace nodgate::gui {
namespace {

bool holdsObjects(const Json& value) {
    return value.isObject() || (!value.items().empty() && value.items().front().isObject());
}

void addField(std::vector<Entry>& fields, const QString& title, const Json& value) {
    if (!holdsObjects(value)) {
        if (!value.isNull() && value != Json("")) {
            fields.push_back(
                {.title = title,
                 .detail = shown(elided(value.isString() ? value.str() : value.dump(), 20'000))});
        }
        return;
    }
    for (std::size_t at = 0; at < value.items().size(); ++at) {
        addField(fields, title + ' ' + QString::number(at + 1), value.items()[at]);
    }
    for (const bool nested : {false, true}) {
        for (const auto& [name, member] : value.members()) {
            if (holdsObjects(member) == nested) {
                addField(fields,
                         title.isEmpty() ? capitalised(replaced(name, "_", " "))
                                         : title + " › " + shown(name),
                         member);
            }
        }
    }
}

} // namespace

std::vector<Entry> fieldsOfReceipt(const Json& receipt) {
    constexpr std::size_t mostFields = 500;
    using Labels = std::vector<std::pair<std::string, QString>>;
    const Labels leading{{"summary", Tone::tr("Summary")},
                         {"verdict", Tone::tr("Verdict")},
                         {"rule", Tone::tr("Rule")},
                         {"by", Tone::tr("By")},
                         {"time", Tone::tr("Time")}};
    const Labels chain{{"kind", Tone::tr("Kind")},
                       {"seq", Tone::tr("Number")},
                       {"run", Tone::tr("Run")},
                       {"task", Tone::tr("Task's digest")},
                       {"policy", Tone::tr("Policy's digest")},
                       {"prev", Tone::tr("Receipt before")},
                       {"sig", Tone::tr("Signature")},
                       {"v", Tone::tr("Format")}};
    std::vector<Entry> fields;
    const auto addHeading = [&fields](std::size_t at, const QString& title) {
        if (at < fields.size()) {
            fields.insert(fields.begin() + static_cast<std::ptrdiff_t>(at), {.title = title});
        }
    };
    for (const auto& [key, label] : leading) {
        addField(fields, label, receipt[key]);
    }
    std::size_t start = fields.size();
    addField(fields, {}, receipt["detail"]);
    addHeading(start, Tone::tr("Details"));
    fields.resize(std::min(fields.size(), mostFields));

    start = fields.size();
    for (const auto& [key, label] : chain) {
        addField(fields, label, receipt[key]);
    }
    for (const auto& [key, value] : receipt.members()) {
        const auto isIn = [&name = key](const Labels& labels) {
            return std::ranges::count(labels, name, &Labels::value_type::first) > 0;
        };
        if (key != "detail" && !isIn(leading) && !isIn(chain)) {
            addField(fields, shown(key), value);
        }
    }
    addHeading(start, Tone::tr("In the chain"));
    fields.resize(std::min(fields.size(), start + mostFields));
    return fields;
}

} // namespace nodgate::gui
