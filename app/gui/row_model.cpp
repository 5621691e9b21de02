#include "app/gui/row_model.h"

namespace nodgate::gui {

RowModel::RowModel(QByteArrayList roles) : m_roles(std::move(roles)) {
    connect(this, &RowModel::rowsInserted, this, &RowModel::countChanged);
    connect(this, &RowModel::rowsRemoved, this, &RowModel::countChanged);
    connect(this, &RowModel::modelReset, this, &RowModel::countChanged);
}

QVariant RowModel::data(const QModelIndex& index, int role) const {
    return index.isValid() && index.row() < count() ? values(index.row()).value(role - Qt::UserRole)
                                                    : QVariant();
}

QHash<int, QByteArray> RowModel::roleNames() const {
    QHash<int, QByteArray> names;
    for (int at = 0; at < m_roles.size(); ++at) {
        names.insert(Qt::UserRole + at, m_roles[at]);
    }
    return names;
}

void RowModel::replaceRows(std::size_t rows, const std::function<void()>& change) {
    const int before = count();
    const int after = static_cast<int>(rows);
    if (after > before) {
        beginInsertRows({}, before, after - 1);
        change();
        endInsertRows();
    } else if (after < before) {
        beginRemoveRows({}, after, before - 1);
        change();
        endRemoveRows();
    } else {
        change();
    }
    rowsChanged(0, std::min(before, after) - 1);
}

void RowModel::rowsChanged(int first, int last) {
    if (first <= last) {
        Q_EMIT dataChanged(index(first), index(last));
    }
}

void EntryList::setEntries(std::vector<Entry> entries) {
    replaceRows(entries.size(), [&] { m_entries = std::move(entries); });
}

QVariantList EntryList::values(int row) const {
    const Entry& entry = m_entries[row];
    return {entry.key,        entry.title,     entry.detail,    entry.note,
            entry.look.glyph, entry.look.word, entry.look.tone, entry.available};
}

} // namespace nodgate::gui
