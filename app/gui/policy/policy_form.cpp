#include "app/gui/policy/policy_form.h"

#include "app/gui/policy/policy_presets.h"
#include "app/gui/typed.h"

namespace nodgate::gui {
namespace {

yamledit::Path policyPath(const QString& written) {
    return yamledit::parsePath(written.toStdString());
}

Json typedValue(const PolicyField& field, const QString& typed) {
    if ((field.flags & PolicyField::List) == 0) {
        return typedText(typed);
    }
    const Json items = typedList(typed, ',');
    return field.key == "extends" && items.items().size() == 1 ? items.items()[0] : items;
}

} // namespace

PolicyForm::PolicyForm(PolicyDraft& draft)
    : RowModel({"kind", "path", "title", "detail", "cells", "fault", "marked"}), m_draft(draft) {
    connect(&draft, &PolicyDraft::replaced, this, [this] { m_shown.reset(); });
    connect(&draft, &PolicyDraft::changed, this, &PolicyForm::rebuild);
}

void PolicyForm::rebuild() {
    if (m_sections.empty()) {
        m_sections = layOut();
    }
    if (m_draft.document()) {
        m_shown = m_draft.document();
    }
    std::vector<Row> rows;
    for (const PolicySection& section : m_sections) {
        rows.push_back({Kind::Head, &section});
        if (!section.list.isEmpty()) {
            for (std::size_t i = 0, rules = at(section.list).items().size(); i < rules; ++i) {
                rows.push_back({Kind::Rule, &section, QString("%1[%2]").arg(section.list).arg(i)});
            }
            rows.push_back({Kind::Adder, &section, section.list});
        }
    }
    replaceRows(rows.size(), [&] { m_rows = std::move(rows); });
    Q_EMIT changed();
}

QString PolicyForm::obstacle() const {
    return !m_draft.document()               ? tr("The form waits until the YAML is well formed.")
           : !m_draft.document()->editable() ? tr("The form cannot change a text with anchors, tags or "
                                                  "values over several lines. Use the YAML.")
                                             : QString();
}

Json PolicyForm::at(const QString& path) const {
    return m_shown ? m_shown->at(policyPath(path)) : Json();
}

QStringList PolicyForm::listAt(const QString& path) const {
    const Json value = at(path);
    QStringList items;
    for (const std::string& item : value.isString() ? std::vector{value.str()} : value.toStrings()) {
        items += QString::fromStdString(item);
    }
    return items;
}

QVariantList PolicyForm::presets() const {
    const QStringList chosen = listAt("extends");
    QStringList inherited;
    for (const QString& name : chosen) {
        const PolicyPreset* preset = findPolicyPreset(name);
        inherited += preset != nullptr ? preset->extends : QStringList();
    }
    QVariantList all;
    for (const PolicyPreset& preset : policyPresets()) {
        all += QVariantMap{{"name", preset.name},
                           {"description", preset.description},
                           {"whole", preset.whole},
                           {"chosen", chosen.contains(preset.name, Qt::CaseInsensitive)},
                           {"inherited", inherited.contains(preset.name)}};
    }
    return all;
}

QVariantList PolicyForm::values(int row) const {
    const auto& [kind, section, path] = m_rows[row];
    const bool rule = kind == Kind::Rule;
    QVariantList cells;
    QStringList others;
    const Json whole = rule ? at(path) : Json();
    for (const Json::Member& member : whole.members()) {
        others += shown(member.first);
    }
    for (const PolicyField& field : rule                 ? section->columns
                                    : kind == Kind::Head ? section->fields
                                                         : std::vector<PolicyField>()) {
        const QString value = listAt(rule ? path + '.' + field.key : field.key).join(", ");
        others.removeAll(field.key);
        const bool optional = !field.choices.isEmpty() && (field.flags & PolicyField::Required) == 0;
        cells += QVariantMap{{"key", field.key},
                             {"label", field.label},
                             {"hint", field.hint},
                             {"width", field.width},
                             {"value", field.choices.isEmpty() ? value : value.toLower()},
                             {"choices", optional ? QStringList{""} + field.choices : field.choices},
                             {"rare", (field.flags & PolicyField::Rare) != 0}};
    }
    const QString detail = !rule              ? section->detail
                           : others.isEmpty() ? QString()
                                              : tr("Also in the YAML: %1").arg(others.join(", "));
    return {rule                 ? "rule"
            : kind == Kind::Head ? "head"
                                 : "adder",
            path,
            kind == Kind::Adder ? section->addLabel : section->title,
            detail,
            cells,
            !m_fault.isEmpty() && rowOf(m_faultPath) == row ? m_fault : QString(),
            rule && path == m_marked};
}

int PolicyForm::rowOf(const QString& path) const {
    const auto within = [&path](const QString& outer) {
        return path == outer || path.startsWith(outer + '.') || path.startsWith(outer + '[');
    };
    const auto found = std::ranges::find_if(m_rows, [&](const Row& row) {
        return row.kind == Kind::Head ? std::ranges::any_of(row.section->fields, within, &PolicyField::key)
                                      : within(row.path);
    });
    return found == m_rows.end() ? -1 : static_cast<int>(found - m_rows.begin());
}

void PolicyForm::setFault(const QString& path, const QString& text) {
    m_faultPath = path;
    m_fault = text;
    rowsChanged(0, count() - 1);
}

void PolicyForm::setMarked(const QString& path) {
    m_marked = path;
    rowsChanged(0, count() - 1);
}

void PolicyForm::setValue(int row, int cell, const QString& value) {
    const Row place = m_rows.at(row);
    const bool rule = place.kind == Kind::Rule;
    const PolicyField& field = (rule ? place.section->columns : place.section->fields).at(cell);
    const QString path = rule ? place.path + '.' + field.key : field.key;
    const Json typed = typedValue(field, value);
    const bool gone =
        typed.str().empty() && typed.items().empty() && (field.flags & PolicyField::Required) == 0;
    m_draft.edit(field.choices.isEmpty() ? path : QString(), [&](yamledit::Document& document) {
        gone ? document.remove(policyPath(path)) : document.set(policyPath(path), typed);
    });
}

void PolicyForm::addRule(int row) {
    const PolicySection& section = *m_rows.at(row).section;
    Json rule = Json::object();
    for (const PolicyField& field : section.columns) {
        if ((field.flags & PolicyField::Required) != 0) {
            rule.set(field.key.toStdString(), typedValue(field, field.key == "verdict" ? "ask" : ""));
        }
    }
    if (m_draft.edit(
            {}, [&](yamledit::Document& document) { document.append(policyPath(section.list), rule); })) {
        Q_EMIT ruleAdded(row);
    }
}

void PolicyForm::removeRule(int row) {
    const QString path = m_rows.at(row).path;
    m_draft.edit({}, [&](yamledit::Document& document) { document.remove(policyPath(path)); });
}

void PolicyForm::togglePreset(const QString& name) {
    QStringList chosen = listAt("extends");
    const bool whole = findPolicyPreset(name)->whole;
    const bool had = chosen.contains(name, Qt::CaseInsensitive);
    // Whole presets exclude each other.
    chosen.removeIf([&](const QString& each) {
        const PolicyPreset* preset = findPolicyPreset(each);
        return preset != nullptr && (preset->name == name || (whole && preset->whole));
    });
    if (!had) {
        chosen.insert(whole ? 0 : chosen.size(), name);
    }
    setValue(0, 0, chosen.join(','));
}

} // namespace nodgate::gui
