# The shop's strings

en:
  # On the first screen
  greeting: Good morning # short
  shared: &shared
    wait: 'Wait'
  menu:
    <<: *shared
    moved: "Send %{what} now"
    pets: [Cat, Dog]
    open: true
    order:
      - :year
      - Dog
  files:
    zero: Wait
    one: "%{count} cat"
    other: "%{count} files"
  letter: |
    Good morning.

    Thanks.
  folded: >-
    Good
    morning.
  date: "%B %d, %Y"
