#spry-profile	1	14010
shell	2985745536067	10589	build.sh
#spry-profile	1	14010
in	build.sh	compile
span	2	2985748179738	71957	sed
spawn	3	2985748318855	14012	sort	unknown option	sort -R objects
#spry-profile	1	14010
reap	2985752080187	14012	0
in	build.sh	compile
span	2	2985752142029	27121	sed
spawn	3	2985752189580	14013	sort	unknown option	sort -R objects
#spry-profile	1	14010
reap	2985756093935	14013	0
in	build.sh	
fork	8	2985756106043	14014	a job runs shell code
#spry-profile	1	14014
in	build.sh	
span	8	2985756339961	17636	uname
time	8	66739	0
utility	8	17636	1	uname
exit	2985756359470
#spry-profile	1	14010
reap	2985756439990	14014	0
in	build.sh	
time	1	36424	0
in	build.sh	
time	0	28362	0
time	6	9925	0
in	build.sh	compile
time	2	2632152	0
utility	2	99078	2	sed
time	3	105538	7665687
in	build.sh	
time	8	138126	0
time	9	2183	193478
exit	2985756447020
