"""The parts of `./run mutants` that need no build."""

import unittest

from changes import all_mutants, mutants_in, shuffled
from scratch import Trouble
from verdicts import FILE, parse_verdicts

PROGRAM = """\
static const int table[] = {1 + 1};

/* a < b */
static int count(int a)
{
   int n = 0;
   if (a < 2)
      n++;
   n++;
   puts("a == b"); /* a > b */
   call(n,
        a - 10);
   return n + 1;
}
"""


class Mutating(unittest.TestCase):
    def test_only_the_code_of_functions_is_changed(self):
        self.assertEqual([(each.line, each.key) for each in mutants_in("f.c", PROGRAM)], [
            (7, "f.c count: if (a < 2) => if (a >= 2)"),
            (7, "f.c count: if (a < 2) => if (a <= 2)"),
            (8, "f.c count: n++; => {}"),
            (9, "f.c count: n++; => {} #2"),
            (10, 'f.c count: puts("a == b"); /* a > b */ => {}'),
            (13, "f.c count: return n + 1; => {}"),
            (13, "f.c count: return n + 1; => return n;")])

    def test_names_and_their_order_outlast_an_edit_elsewhere(self):
        def names(text, seed):
            return [each.name for each in shuffled(list(mutants_in("f.c", text)), seed)]

        self.assertEqual(names(PROGRAM, 1), names("\n\n" + PROGRAM, 1))
        self.assertNotEqual(names(PROGRAM, 1), names(PROGRAM, 2))

    def test_each_mutant_has_a_name_of_its_own(self):
        mutants = all_mutants()
        self.assertGreater(len(mutants), 1000)
        self.assertEqual(len({each.name for each in mutants}), len(mutants))

    def test_verdicts_are_read_as_people_save_them(self):
        self.assertEqual(parse_verdicts("\ufeff# Why\r\n\r\nf.c  g: a => b \r\n\tWeaker: slow\r\n"),
                         {"f.c g: a => b": ("weaker", "slow")})
        self.assertTrue(parse_verdicts(FILE.read_text()))
        for text in ["key", "key\nfine: why", "key\nweaker:"]:
            with self.assertRaisesRegex(Trouble, ":2: expected"):
                parse_verdicts(text)


unittest.main()
