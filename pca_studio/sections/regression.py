from pca_studio.locale import Message
from pca_studio.sections.section import Section

SECTION = Section("regression", Message("Regression"), "predict", lambda study, t: iter(()))
