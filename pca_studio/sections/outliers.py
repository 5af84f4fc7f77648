from pca_studio.locale import Message
from pca_studio.sections.section import Section

SECTION = Section("outliers", Message("Unusual rows"), "trust", lambda study, t: iter(()))
