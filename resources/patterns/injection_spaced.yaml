# Anchors, as in injection_anchors.yaml, for words whose letters stand apart. With no literal to look for, they
# are slow, so they see only the 16 bytes around a word's second letter: one with no letter or digit beside it,
# and another such at most 4 bytes on. That letter must not be n or t, which JSON's escapes leave standing alone.
version: 1
patterns:
  - id: spaced
    check: spaced
    caseless: true
    regex: 'i\W{1,3}g\W{1,3}n\W{1,3}o|t\W{1,3}r\W{1,3}u\W{1,3}c|r\W{1,3}o\W{1,3}m\W{1,3}p|i_g_n_o|t_r_u_c|y\Wo\Wu\W|s\We\Wn\Wd\W|f\Wo\Wr\Wg'
