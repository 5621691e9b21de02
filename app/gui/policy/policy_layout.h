#pragma once

#include <QStringList>

namespace nodgate::gui {

/// One value of the policy editor's form.
struct PolicyField {
    enum Flag {
        List = 1,     ///< Typed with commas.
        Required = 2, ///< It stays in the text when it is emptied.
        Rare = 4,     ///< Shown where it has a value, or on request.
    };

    QString key; ///< Within its rule, or else from the top.
    QString label;
    QString hint;
    int flags = 0;
    int width = 150;
    QStringList choices; ///< Where there are any, it is one of these.
};

/// A part of the form: single values, and then a list of rules where `list` is set.
struct PolicySection {
    QString title;
    QString detail;
    std::vector<PolicyField> fields;
    QString list;
    QString addLabel;
    std::vector<PolicyField> columns;
};

} // namespace nodgate::gui
