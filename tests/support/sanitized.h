#pragma once

namespace nodgate::test {

/// A sanitizer keeps freed memory aside and shadows the rest, so bounds on memory say nothing under one.
#ifdef __has_feature
constexpr bool sanitized = __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#else
constexpr bool sanitized = false;
#endif

} // namespace nodgate::test
