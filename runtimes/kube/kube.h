#pragma once

#include "runtimes/provider/provider.h"

#include <memory>

namespace nodgate::kube {

std::unique_ptr<provider::Provider> makeProvider();

} // namespace nodgate::kube
