"""The examples of docs/python.md."""
import doctest
import os
import re
import unittest

import needs


class Manual(unittest.TestCase):
    def test_the_examples(self):
        os.chdir(needs.ROOT)
        page = needs.ROOT / "docs/python.md"
        text = re.sub(r"^```.*", "", page.read_text(), flags=re.MULTILINE)
        examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
        failed, attempted = doctest.DocTestRunner().run(examples)
        self.assertEqual(failed, 0)
        self.assertGreater(attempted, 0)


needs.main_with_device()
