# Allows downloads from Maven Central, and of Gradle and its plugins.
version: 1
network:
  rules:
    - {host: repo.maven.apache.org, methods: [GET, HEAD], verdict: allow}
    - {host: repo1.maven.org, methods: [GET, HEAD], verdict: allow}
    - {host: plugins.gradle.org, methods: [GET, HEAD], verdict: allow}
    - {host: plugins-artifacts.gradle.org, methods: [GET, HEAD], verdict: allow}
    - {host: services.gradle.org, methods: [GET, HEAD], verdict: allow}
    - {host: dl.google.com, methods: [GET, HEAD], paths: ["/dl/android/maven2/**"], verdict: allow}
