from pca_studio.locale import Message
from pca_studio.sections.section import Section

SECTION = Section("variables", Message("Variables"), "meaning", lambda study, t: iter(()))
