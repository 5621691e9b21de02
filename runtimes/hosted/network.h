#pragma once

#include "runtimes/hosted/service.h"

namespace nodgate::hosted {

/// What was seen when a machine tried to reach the service's own API, the one outside address that nodgate
/// knows to be up.
struct Sighting {
    std::string address;        ///< Numeric. Empty where the API's name does not resolve at home.
    bool answersAtHome = false; ///< Whether the same probe gets an answer from here.
    std::string probe;          ///< The porter's word.
    std::string lookup;         ///< The status of `getent` for the API's name there. Empty for no name.
};

provider::Assurance judge(const Sighting& sighting);

/// Probes from the open sandbox. Throws where the porter does not run there.
provider::Assurance probeNetwork(Service& service);

} // namespace nodgate::hosted
