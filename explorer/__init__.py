"""Click points onto a canvas and watch models learn them.

result = explorer.fit(X, y, model="svm", sigma=0.5)
explorer.show(X, y, model="logistic", degree=2)
"""

from explorer.api import Result, fit, grade, show
from explorer.errors import DataError, ExplorerError, SettingError

__all__ = ["DataError", "ExplorerError", "Result", "SettingError", "fit", "grade", "show"]
