"""Words that hint at what a row or column is. A name alone never removes a measurement: its values must agree."""

import re
from dataclasses import dataclass

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\s_.:：\-]+")


@dataclass(frozen=True)
class Words:
    """`name in words` ignores case, and reads sampleID and sample_id as "sample id"."""

    pattern: str

    def __contains__(self, name: str) -> bool:
        return len(name) < 200 and bool(re.fullmatch(self.pattern, _WORD_BREAK.sub(" ", name).strip().lower()))


_THINGS = (
    "sample|subject|patient|participant|respondent|student|customer|case|record|obs|observation|object|row|item|serial"
    "|run|specimen|individual|animal|plot|site|station|well|firm|company|school|household|person|user|probe|trial"
)

# Columns
IDENTIFIER = Words(
    rf"(.* )?(id|uid|uuid|code|zip|zipcode|postcode|fips|phone)|id .*|({_THINGS}|gene|geo)(id| ?(no|nr|num|number))"
    r"|stkcd|seqn|adcode|[fpo]id|unnamed 0|.*(序号|编号|代码|编码|学号|工号|证号|样本号|样品号|站号|邮编|[^a-z]id)"
)
COUNTER = Words(rf"{_THINGS}|(.* )?(no|nr|num|number|index|idx|#)|n°|№|s/n|sn|seq|order|name|样本|样品|样点|样地|号")
YEAR = Words(r"((fiscal|calendar|survey|data|census) ?)?(year|yr)|fy|jahr|ann[ée]e|a[ñn]o|anno|.{0,2}(年份|年度)|年")
PERIOD = Words(r"time|period|time period|date|t|wave|时间|时期")
SEASON = Words(r"month|quarter|weekday|月|月份|季度")
DAY = Words(r"day|日")
DATE = Words(r"(.* )?(date|datetime|timestamp|datum|fecha)|date .*|.*(日期|年月|年月日)")
GROUP = Words(
    r"(.* )?(group|grp|class|category|type|cluster|batch|block|treatment|condition|sex|gender|species|variety|cultivar"
    r"|genotype|strain|tissue|label|diagnosis|cohort|replicate|rep|region|zone|habitat|status|phenotype|gruppe|groupe"
    r"|grupo|classe)|site|visit|session|plate|season|diet|origin|race|ethnicity|target|outcome|country|province|state|district|sector"
    r"|industry|location|subject|patient|.*(组别|分组|类别|类型|分类|性别|批次|品种|处理|区组)|组|地区|区域|省份|行业|产地|班级|民族"
)
MEASUREMENT = Words(
    r".*[(（\[/%].*|[a-z] ?\d*|(var|col|feature|item) ?\d+|(.* )?(dose|dosage|time|days?|hours?|weeks?|months|years|age"
    r"|depth|distance|temp|temperature|conc|concentration|level|score|rating|count|size|length|height|weight|ph|rank"
    r"|mg|kg|cm|mm|km|min)|(number|no|n) (of )?.+|.*(数|量|度|率|龄|分|值|时间|距离|排名)"
)
REMARK = Words(r"(.* )?(notes?|comments?|remarks?|description)|备注|说明")

# The first column of a table that has its variables in rows
FEATURE = Words(
    r"#? ?(gene|probe ?set|transcript|protein|peptide|metabolite|compound|lipid|mi ?rna|otu|asv|taxon|feature|ensembl"
    r"|entrez)s?( ?gene)?( ?(id|name|symbol)s?)?|probe ?id|(hgnc )?symbol|id ref"
    r"|(基因|探针|蛋白|代谢物)(名|名称|编号| ?id)?"
)
INDICATOR = Words(r"(variable|indicator|parameter|analyte)s?( name)?|(指标|变量)(名|名称)?")
SPECTRAL_AXIS = Words(r"(wave ?(length|number)s?|raman shift|chemical shift|波长|波数).*|nm|cm 1|ppm|m/z")
FEATURE_ID = Words(
    r"ens[a-z]*[gtp]\d{6,}.*|.*\d+ ([a-z] )?at|ilmn \d+|cg\d{8}|at\dg\d{5}|[nx]m \d+.*|(gene|otu|asv)[ \d].*"
)
SAMPLE_ID = Words(
    r"(gsm|srr|err)\d+|tcga .*|.*\.?bam|(.* )?(sample|ctrl|control|treat|treated|wt|ko|tumou?r|normal|patient|rep"
    r"|样本|样品) ?([a-z] ?)?\d+"
)
FEATURE_DETAIL = Words(
    r"chr|chrom|chromosome|start|end|stop|strand|((gene|effective|transcript) )?length|(entrez|gene).*id|entrez|m/?z|rt"
    r"|base mean|log ?2? ?(fc|fold change)|p ?(val|value|adj)|q ?value|fdr"
)

# Rows
NATIONAL_TOTAL = Words(
    r".{0,6}(合计|总计|小计|共计|合計|總計)([(（].*[)）])?|全国|全國|全省|全市|全区|全县|总和|汇总|(grand|sub) ?total"
)
TOTAL = Words(
    r"totals?( \(.*\))?|total (of |for )?all.*|totale|totaal|sum|summe|gesamt|insgesamt|итого|всего|national"
    r"|nationwide|overall|all( (regions|countries|areas|provinces|states))?|world|global|世界|全球|总数"
)
SUBTOTAL = Words(r".+ total|total .+")
AVERAGE = Words(r"((national|overall) )?(mean|average)|avg|mittelwert|moyenne|.{0,4}(平均|平均值|平均数|均值)")
STATISTIC = {
    "median": Words(r"median|中位数"),
    "min": Words(r"min|minimum|最小值"),
    "max": Words(r"max|maximum|最大值"),
    "std": Words(r"sd|s d|std|st ?dev|std dev|standard deviation|标准差"),
}
NOTE = re.compile(
    r"\s*([#!*©]|//|(notes?|sources?|quelle|data from|last updated)\b|注|备注|说明|(资料|数据)?来源)", re.I
)
COMMENT = re.compile(r'\s*"?([#!]|//)')

# Under the header
UNIT_NOTE = re.compile(r"[(（]?(单位|units?) ?[:：]", re.I)
UNIT_HEADING = Words(r"[(（]?(units?|单位|计量单位|甲|栏次|einheit|unité)[)）]?")
COLUMN_DETAIL = Words(r"direction|polarity|sign|scale|measure|role|(data|variable) type|.*(方向|属性|性质)|指标.*")
UNIT = re.compile(
    r"[(（\[].*[)）\]]|.*[/%‰°℃²³$€£¥].*|[kcmµμnd]?[gmlsLWJV][23]?|ha|t|h|d|min|[kMh]?Pa|pp[mb]|years?|days?|USD|EUR|K|-"
    r"|[万亿]|[十百千万亿]*(元|美元|人|人次|吨|个|户|公顷|亩|公里|千米|平方公里|平方米|立方米|千克|公斤|千瓦时|张|所|家|辆|件|岁|天)"
)
