"""lit's shell tests, with less left on the disk."""

import os
import shutil

import lit.formats
import lit.LitConfig
import lit.Test
import lit.TestRunner


class TidyShTest(lit.formats.ShTest):
    """Removes the folder outside the checkout that %t points at, once its test has passed.

    Such a folder holds unpacked packages and published apps. lit would keep them all, 9 GB, until its last test ended.
    """

    def execute(self, test: lit.Test.Test, lit_config: lit.LitConfig.LitConfig) -> lit.Test.Result:
        result = super().execute(test, lit_config)
        link = lit.TestRunner.getTempPaths(test)[1] + ".tmp"
        if result.code == lit.Test.PASS and os.path.islink(link):
            shutil.rmtree(os.path.realpath(link), ignore_errors=True)
        return result
