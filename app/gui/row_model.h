#pragma once

#include "app/gui/look.h"

#include <QAbstractListModel>

#include <functional>

namespace nodgate::gui {

/// A list whose rows are made when a view asks for them.
/// A subclass that QML sees names it with its namespace, which is the only way qmllint finds it.
class RowModel : public QAbstractListModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the models")
    Q_PROPERTY(int count READ count NOTIFY countChanged)

public:
    explicit RowModel(QByteArrayList roles);

    virtual int count() const = 0;
    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : count(); }
    QVariant data(const QModelIndex& index, int role) const override;
    QHash<int, QByteArray> roleNames() const override;

Q_SIGNALS:
    void countChanged();

protected:
    /// One value a role, in the order of the roles.
    virtual QVariantList values(int row) const = 0;
    /// Runs `change`, which leaves `rows` rows. Unlike a reset, this keeps a view where it is.
    void replaceRows(std::size_t rows, const std::function<void()>& change);
    void rowsChanged(int first, int last);

private:
    QByteArrayList m_roles;
};

/// A choice, check, control, field or file.
struct Entry {
    QString key;
    QString title;
    QString detail;
    QString note;
    Look look;
    bool available = true;
};

class EntryList : public RowModel {
public:
    EntryList() : RowModel({"key", "title", "detail", "note", "glyph", "word", "tone", "available"}) {}

    int count() const override { return static_cast<int>(m_entries.size()); }
    void setEntries(std::vector<Entry> entries);

private:
    QVariantList values(int row) const override;

    std::vector<Entry> m_entries;
};

} // namespace nodgate::gui
