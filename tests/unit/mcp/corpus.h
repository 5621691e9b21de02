#pragma once

#include "core/model/finding.h"
#include "tests/support/loose_json.h"

/// The cases in corpus/, which a model wrote and labelled from each technique's description.
///
/// A line is the id of the expected finding ("+" for any, "-" for none), then a space and the input.
/// "␤" stands for a line break.
namespace nodgate::test {

struct Case {
    std::string expected;
    std::string input;
};

std::vector<Case> readCorpus(std::string_view name);
/// Runs an input as the corpus of that name means it; each file's first lines say how.
std::vector<Finding> runCase(std::string_view corpus, const std::string& input);
/// What is wrong with the findings; empty where they are as expected.
std::string complaintAbout(const Case& expected, const std::vector<Finding>& findings);

Json toolCall(std::string_view tool, const Json& arguments);
Json toolList(const Json::Array& tools);
Json textResult(std::string_view text);
/// The findings' ids, parted by spaces.
std::string idsOf(const std::vector<Finding>& findings);

} // namespace nodgate::test
