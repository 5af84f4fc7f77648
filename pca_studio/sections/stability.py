from pca_studio.locale import Message
from pca_studio.sections.section import Section

SECTION = Section("stability", Message("Stability"), "trust", lambda study, t: iter(()))
