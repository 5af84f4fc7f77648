from pca_studio.locale import Message
from pca_studio.sections.section import Section

SECTION = Section("adequacy", Message("Suitability"), "trust", lambda study, t: iter(()))
