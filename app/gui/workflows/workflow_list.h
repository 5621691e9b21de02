#pragma once

#include "app/gui/row_model.h"

namespace nodgate::gui {

/// Every workflow, newest first.
class WorkflowList : public RowModel {
public:
    WorkflowList();

    int count() const override { return static_cast<int>(m_workflows.size()); }
    const Json::Array& all() const { return m_workflows; }
    /// Null where there is no such workflow.
    Json find(const std::string& id) const;

    void setAll(Json::Array workflows);
    void put(const Json& workflow);
    void remove(const std::string& id);

private:
    QVariantList values(int row) const override;
    int rowOf(const std::string& id) const;

    Json::Array m_workflows;
};

/// Of {tone, share}: how much of the workflow is in each state, in the order of a progress bar.
QVariantList sharesOf(const Json& workflow);

} // namespace nodgate::gui
