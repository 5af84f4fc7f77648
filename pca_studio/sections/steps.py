from pca_studio.locale import Message
from pca_studio.sections.section import Section

SECTION = Section("steps", Message("Steps"), "method", lambda study, t: iter(()))
