#pragma once

#include "app/cli/session.h"

namespace nodgate::cli {

inline const Option trustOption{"trust", "FILE", "Also trust this certificate authority, in PEM form"};

/// An option's value as an absolute path; empty for an empty one.
std::string absoluteValue(const Arguments& arguments, const std::string& name);
/// The headings, or a destination's figures, after the cells of `row`.
std::vector<std::string> withDeliveryHeadings(std::vector<std::string> row);
std::vector<std::string> withDeliveryCells(std::vector<std::string> row, const Json& delivery);
/// Prints the result of `telemetry.status`, and throws where its file is bad.
void printTelemetry(const Arguments& arguments, const Json& status);

/// The record of the run, or else of the workflow, that `name` names.
Json runOrWorkflow(rpc::Client& daemon, const std::string& name);
/// Prints its receipts as OCSF events.
void printOcsf(const Json& record);

} // namespace nodgate::cli
