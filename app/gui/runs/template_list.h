#pragma once

#include "app/gui/notice.h"
#include "app/gui/row_model.h"
#include "core/templates/templates.h"

namespace nodgate::gui {

/// The saved templates. Whatever goes wrong with their file shows as a notice.
class TemplateList : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the templates")

public:
    TemplateList(const Paths& paths, Notice& notice)
        : RowModel({"title", "detail"}), m_file(paths), m_notice(notice) {}

    int count() const override { return static_cast<int>(m_templates.size()); }
    const Json::Member& at(int row) const { return m_templates[row]; }
    /// Agent or command → runtime → permissions.
    QString detailOf(int row) const;

    void refresh();
    /// Offers Undo where it replaces one.
    void save(const QString& name, const Json& settings);
    /// Offers Undo.
    Q_INVOKABLE void remove(int row);

private:
    QVariantList values(int row) const override { return {shown(at(row).first), detailOf(row)}; }
    void change(const std::function<void()>& action);
    void offerUndo(const QString& text, const Json::Member& before);

    Templates m_file;
    Notice& m_notice;
    Json::Object m_templates;
};

} // namespace nodgate::gui
