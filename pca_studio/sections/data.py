from pca_studio.locale import Message
from pca_studio.sections.section import Section

SECTION = Section("data", Message("Data"), "data", lambda study, t: iter(()))
