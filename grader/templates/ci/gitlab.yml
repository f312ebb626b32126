# Checks the visible cases on each push. Failures are shown in the pipeline's Tests tab.
check:
  image: rust:{image}
  timeout: 20m
  interruptible: true
  cache:
    key:
      prefix: grader-{rust}
      files: [.handout]
    paths: [target/tool]
    when: always
  script:
    - ready=grader/ready/grader-$(uname -m)-unknown-linux-gnu
    - test ! -f "$ready" || install -D "$ready" target/tool/bin/grader
    - test -x target/tool/bin/grader || cargo install --path grader --locked --root target/tool
    - target/tool/bin/grader check {exercises} --format junit --output target/junit.xml
  artifacts:
    when: always
    reports:
      junit: target/junit.xml
